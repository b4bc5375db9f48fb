/* The communication matrix as a grid of senders and receivers. */
#include "analysis/mpi/matrix.h"
#include "plot/axis.h"
#include "plot/draw.h"
#include "plot/plot.h"

/* Ranks share a cell rather than get a smaller one, so that a single pair stays visible. */
#define SMALLEST_CELL 3

/* The place on the colour scale of the smallest amount, which must not look like none. */
#define FAINTEST 0.2

typedef enum {
    AMOUNT_BYTES,
    AMOUNT_MESSAGES
} Amount;

typedef struct {
    const HrQuery *query;
    HrMatrix *pairs;
    guint n_ranks;
    guint amount;
    guint64 least, most; /* of one pair */
} Matrix;

/* The ranks in view along one side, in cells of `stride` ranks that start at multiples of it. */
typedef struct {
    HrAxis axis;
    guint first, stride, cells;
} Side;

typedef struct {
    HrRect area;
    Side receivers, senders;
} Grid;

static guint64 amount_of(const Matrix *matrix, const HrTraffic *traffic)
{
    return matrix->amount == AMOUNT_BYTES ? traffic->bytes : traffic->messages;
}

static gpointer prepare(const HrQuery *query, GError **error)
{
    Matrix matrix = {query, .n_ranks = 1, hr_options_number(query->options, "amount", AMOUNT_BYTES),
                     G_MAXUINT64};
    matrix.pairs = hr_matrix_new(query, error);
    if (!matrix.pairs)
        return NULL;

    const HrInput *input = query->run->input;
    for (guint rank = 0; rank < input->n_ranks; rank++)
        if (!query->run->recording->is_reader[input->ranks[rank].program])
            matrix.n_ranks = rank + 1;
    for (guint i = 0; i < matrix.pairs->traffic->len; i++) {
        guint64 amount = amount_of(&matrix, &g_array_index(matrix.pairs->traffic, HrTraffic, i));
        matrix.least = MIN(matrix.least, amount);
        matrix.most = MAX(matrix.most, amount);
    }
    return g_memdup2(&matrix, sizeof matrix);
}

static void matrix_free(gpointer data)
{
    hr_matrix_free(((Matrix *)data)->pairs);
    g_free(data);
}

static HrColour shade(const HrStyle *style, double share)
{
    return hr_amount_colour(style, FAINTEST + (1 - FAINTEST) * share);
}

static char *format_amount(const Matrix *matrix, guint64 amount)
{
    return matrix->amount == AMOUNT_BYTES ? g_format_size(amount)
                                          : g_strdup_printf("%" G_GUINT64_FORMAT, amount);
}

static HrLegend draw_legend(const Matrix *matrix, cairo_t *cr, const HrCanvas *canvas, double left)
{
    g_autofree char *least = format_amount(matrix, matrix->least);
    g_autofree char *most = format_amount(matrix, matrix->most);
    HrLegend legend = hr_legend_begin(cr, canvas, left, 0.4 * canvas->style->font_size);
    hr_legend_scale(&legend, shade,
                    matrix->amount == AMOUNT_BYTES ? _("Bytes per pair (log)")
                                                   : _("Messages per pair (log)"),
                    least, most);
    return legend;
}

/* The largest square under the legend. */
static HrRect area_of(gconstpointer matrix, const HrCanvas *canvas, double x, double y)
{
    HrLegend legend = draw_legend(matrix, NULL, canvas, 0);
    HrRect area = hr_axes_below(canvas, &legend);
    double side = MAX(floor(MIN(area.width, area.height)), 1);
    return (HrRect){floor(area.x + (area.width - side) / 2), area.y, side, side};
}

static Side side_of(HrAxis axis, guint n_ranks, double length)
{
    guint stride = MAX(ceil((axis.to - axis.from) * SMALLEST_CELL / length), 1);
    guint first = (guint)CLAMP(axis.from + 0.5, 0, n_ranks - 1) / stride * stride;
    guint last = CLAMP(axis.to + 0.5, first, n_ranks - 1);
    return (Side){axis, first, stride, (last - first) / stride + 1};
}

static Grid grid_of(const Matrix *matrix, const HrCanvas *canvas)
{
    HrRect area = area_of(matrix, canvas, 0, 0);
    double end = matrix->n_ranks - 0.5;
    return (Grid){
        area,
        side_of(hr_canvas_x(canvas, HR_AXIS_INTEGER, -0.5, end, area), matrix->n_ranks, area.width),
        side_of(hr_canvas_y(canvas, HR_AXIS_INTEGER, -0.5, end, area), matrix->n_ranks,
                area.height)};
}

static double edge_of(const Side *side, guint cell)
{
    return hr_axis_place(&side->axis, side->first + (double)cell * side->stride - 0.5);
}

/* The first traffic to that rank or a later one. */
static guint first_to(const Matrix *matrix, guint64 receiver)
{
    return matrix->pairs->firsts[MIN(receiver, matrix->n_ranks)];
}

/* Each cell takes the colour of its busiest pair, on a logarithmic scale. */
static void draw_cells(const Matrix *matrix, cairo_t *cr, const HrStyle *style, const Grid *grid)
{
    const Side *across = &grid->receivers, *up = &grid->senders;
    gsize n = (gsize)across->cells * up->cells;
    g_autofree guint64 *busiest = g_new0(guint64, n); /* plus 1 */
    for (guint column = 0; column < across->cells; column++) {
        guint64 receiver = across->first + (guint64)column * across->stride;
        for (guint i = first_to(matrix, receiver),
                   end = first_to(matrix, receiver + across->stride);
             i < end; i++) {
            const HrTraffic *traffic = &g_array_index(matrix->pairs->traffic, HrTraffic, i);
            guint row = (traffic->sender - up->first) / up->stride;
            if (traffic->sender < up->first || row >= up->cells)
                continue;
            guint64 *cell = &busiest[(gsize)(up->cells - 1 - row) * across->cells + column];
            *cell = MAX(*cell, amount_of(matrix, traffic) + 1);
        }
    }

    guint32 ramp[HR_RAMP_STEPS];
    hr_scale_ramp(shade, style, ramp);
    double low = log1p((double)matrix->least), range = log1p((double)matrix->most) - low;
    g_autofree guint32 *pixels = g_new0(guint32, n);
    for (gsize i = 0; i < n; i++) {
        double share = busiest[i] && range > 0 ? (log((double)busiest[i]) - low) / range : 1;
        pixels[i] = busiest[i] ? ramp[(guint)(CLAMP(share, 0, 1) * (HR_RAMP_STEPS - 1))] : 0;
    }

    double left = edge_of(across, 0), top = edge_of(up, up->cells);
    cairo_save(cr);
    hr_clip_rect(cr, grid->area);
    hr_draw_pixels(cr,
                   (HrRect){left, top, edge_of(across, across->cells) - left, edge_of(up, 0) - top},
                   pixels, across->cells, up->cells);
    cairo_restore(cr);
}

static void draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const Matrix *matrix = data;
    const HrStyle *style = canvas->style;
    if (matrix->pairs->traffic->len == 0) {
        hr_draw_message(cr, style, (HrRect){0, 0, canvas->width, canvas->height},
                        _("No message was sent in the selection."));
        return;
    }
    Grid grid = grid_of(matrix, canvas);
    hr_draw_x_axis(cr, style, &grid.receivers.axis, grid.area, _("Receiving rank"));
    hr_draw_y_axis(cr, style, &grid.senders.axis, grid.area, _("Sending rank"));
    draw_cells(matrix, cr, style, &grid);
    draw_legend(matrix, cr, canvas,
                MAX((canvas->width - draw_legend(matrix, NULL, canvas, 0).x) / 2, 0));
}

/* The ranks, from..to with `to` left out, of the cells between two places. */
static HrSpan ranks_between(const Matrix *matrix, const Side *side, double a, double b)
{
    double x = hr_axis_value(&side->axis, a) + 0.5, y = hr_axis_value(&side->axis, b) + 0.5;
    guint64 first = (guint)CLAMP(MIN(x, y), 0, matrix->n_ranks - 1) / side->stride;
    guint64 last = (guint)CLAMP(MAX(x, y), 0, matrix->n_ranks - 1) / side->stride;
    return (HrSpan){first * side->stride, MIN((last + 1) * side->stride, matrix->n_ranks)};
}

static char *describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const Matrix *matrix = data;
    Grid grid = grid_of(matrix, canvas);
    if (!hr_rect_holds(grid.area, x, y) || matrix->pairs->traffic->len == 0)
        return NULL;

    HrSpan to = ranks_between(matrix, &grid.receivers, x, x);
    HrSpan from = ranks_between(matrix, &grid.senders, y, y);
    gulong messages = 0;
    guint64 bytes = 0;
    for (guint i = first_to(matrix, to.from), end = first_to(matrix, to.to); i < end; i++) {
        const HrTraffic *traffic = &g_array_index(matrix->pairs->traffic, HrTraffic, i);
        if (traffic->sender >= from.from && traffic->sender < from.to) {
            messages += traffic->messages;
            bytes += traffic->bytes;
        }
    }
    g_autofree char *pair =
        grid.receivers.stride == 1 && grid.senders.stride == 1
            ? g_strdup_printf(_("From rank %u to rank %u"), (guint)from.from, (guint)to.from)
            : g_strdup_printf(_("From ranks %u–%u to ranks %u–%u"), (guint)from.from,
                              (guint)from.to - 1, (guint)to.from, (guint)to.to - 1);
    g_autofree char *size = g_format_size(bytes);
    g_autofree char *sent =
        g_strdup_printf(ngettext("%lu message, %s", "%lu messages, %s", messages), messages, size);
    return g_strjoin("\n", pair, sent, NULL);
}

static void pick(gconstpointer data, const HrCanvas *canvas, const HrGesture *gesture,
                 HrPick *picked)
{
    const Matrix *matrix = data;
    Grid grid = grid_of(matrix, canvas);
    gboolean box = gesture->kind == HR_GESTURE_BOX;
    if (!box &&
        (gesture->kind != HR_GESTURE_CLICK || !hr_rect_holds(grid.area, gesture->x, gesture->y)))
        return;

    HrSpan to =
        ranks_between(matrix, &grid.receivers, gesture->x, box ? gesture->from_x : gesture->x);
    HrSpan from =
        ranks_between(matrix, &grid.senders, gesture->y, box ? gesture->from_y : gesture->y);
    picked->selection = hr_selection_copy(matrix->query->selection);
    g_clear_pointer(&picked->selection->ranks, g_array_unref);
    picked->selection->ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint rank = 0; rank < matrix->n_ranks; rank++)
        if ((rank >= to.from && rank < to.to) || (rank >= from.from && rank < from.to))
            g_array_append_val(picked->selection->ranks, rank);
}

static void size(gconstpointer data, const HrStyle *style, double *width, double *height)
{
    *width = *height = MIN(*width, 45 * style->font_size);
}

const HrPlotKind hr_messages_plot = {
    .name = "messages",
    .title = N_("Communication matrix"),
    .summary = N_("How much each rank sent to each other"),
    .needs = HR_NEED_MESSAGES,
    .flags = HR_PLOT_RANGE | HR_PLOT_ZOOM | HR_PLOT_BOX,
    .options =
        (const HrOption[]){
            {"amount", "bytes|messages", N_("What colours the matrix"), HR_OPTION_CHOICE},
            {NULL},
        },
    .prepare = prepare,
    .free = matrix_free,
    .draw = draw,
    .area = area_of,
    .describe = describe,
    .pick = pick,
    .size = size,
};
