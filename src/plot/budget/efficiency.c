/* The table `efficiency` as POP's tree, in which each box is the product of the two below it. */
#include "analysis/budget/budget.h"
#include "plot/draw.h"

/* In font sizes. */
#define MARGIN 0.9
#define TOP 0.4
#define BOX_WIDTH 18.5
#define BOX_HEIGHT 3.7
#define BOX_GAP 1.3
#define LEVEL_GAP 1.2
#define INDENT 1.4 /* of a level, in a list */
#define LIST_GAP 0.4
#define LEAST_WIDTH 12.5 /* of a box, for a second tree to be drawn */

/* A column of the table, what the rest is lost to, and its two factors if it has any. */
typedef struct Node {
    const char *column, *loss;
    const struct Node *factors;
} Node;

static const Node by_cause = {
    "parallel_efficiency", NULL,
    (const Node[]){{"load_balance", N_("rest: uneven or serial work")},
                   {"communication_efficiency", N_("rest: synchronisation"),
                    (const Node[]){{"serialisation_efficiency", N_("rest: waiting in turn")},
                                   {"transfer_efficiency", N_("rest: the network")}}}}};

static const Node by_model = {
    "parallel_efficiency", NULL,
    (const Node[]){{"mpi_parallel_efficiency", NULL,
                    (const Node[]){{"mpi_load_balance", N_("rest: uneven ranks")},
                                   {"mpi_communication_efficiency", N_("rest: MPI calls")}}},
                   {"openmp_efficiency", N_("rest: idle threads")}}};

/* The two trees have five boxes each. */
#define MOST_BOXES 10

typedef struct {
    const Node *node;
    HrRect rect;
    int parent; /* or -1 */
} Box;

typedef struct {
    const HrTable *table;
    guint n, n_leaves, n_levels;
    gboolean listed; /* too narrow for a tree, so the boxes stand in an indented list */
    Box boxes[MOST_BOXES];
} Layout;

static gpointer prepare(const HrQuery *query, GError **error)
{
    return hr_efficiency_table(query, error);
}

static const HrColumn *column_of(const HrTable *table, const Node *node)
{
    return &table->columns[hr_table_column(table, node->column)];
}

/* The table hides what is unknown, and what only a hybrid run has. */
static gboolean is_shown(const HrTable *table, const Node *node)
{
    return !(column_of(table, node)->flags & HR_COLUMN_DETAIL);
}

static gboolean is_split(const HrTable *table, const Node *node)
{
    return node->factors && is_shown(table, node->factors) && is_shown(table, node->factors + 1);
}

/* Gives each box its middle, counted in leaves, and its level. Returns that middle. */
static double place(Layout *layout, const Node *node, int parent, guint level)
{
    guint index = layout->n++;
    double middle;
    if (is_split(layout->table, node)) {
        middle = place(layout, node->factors, (int)index, level + 1) / 2;
        middle += place(layout, node->factors + 1, (int)index, level + 1) / 2;
    } else {
        middle = layout->n_leaves++ + 0.5;
    }
    layout->boxes[index] = (Box){node, {middle, level}, parent};
    layout->n_levels = MAX(layout->n_levels, level + 1);
    return middle;
}

/* A hybrid run is split into MPI and OpenMP and, where there is room, by cause as well. */
static Layout lay_out(const HrTable *table, double em, double width, double height)
{
    Layout layout = {table};
    double room = width - (2 * MARGIN - BOX_GAP) * em;
    gboolean hybrid = is_split(table, &by_model);
    if (hybrid)
        place(&layout, &by_model, -1, 0);
    if (is_shown(table, &by_cause) && (!hybrid || room >= 6 * (LEAST_WIDTH + BOX_GAP) * em))
        place(&layout, &by_cause, -1, 0);

    layout.listed = room < layout.n_leaves * LEAST_WIDTH * em;
    if (layout.listed && layout.n > 0) {
        double down =
            MIN((height - (2 * TOP - LIST_GAP) * em) / layout.n, (BOX_HEIGHT + LIST_GAP) * em);
        for (guint i = 0; i < layout.n; i++) {
            double x = round((MARGIN + layout.boxes[i].rect.y * INDENT) * em);
            layout.boxes[i].rect =
                (HrRect){x, round(TOP * em + i * down), MAX(round(width - MARGIN * em - x), 1),
                         MAX(round(down - LIST_GAP * em), 1)};
        }
        return layout;
    }

    double across = MIN(room / MAX(layout.n_leaves, 1), (BOX_WIDTH + BOX_GAP) * em);
    double down = MIN((height - (2 * TOP - LEVEL_GAP) * em) / MAX(layout.n_levels, 1),
                      (BOX_HEIGHT + 2 * LEVEL_GAP) * em);
    double box_height = CLAMP(round(down - LEVEL_GAP * em), 1, round(BOX_HEIGHT * em));
    double left = (width - across * layout.n_leaves) / 2,
           top = (height - down * (layout.n_levels - 1.0) - box_height) / 2;
    for (Box *box = layout.boxes; box < layout.boxes + layout.n; box++) {
        /* A box that stands over two others has room to be wider. */
        double wide = is_split(table, box->node) ? MIN(1.2 * across, BOX_WIDTH * em)
                                                 : MAX(across - BOX_GAP * em, 1);
        box->rect = (HrRect){round(left + box->rect.x * across - wide / 2),
                             round(top + box->rect.y * down), round(wide), box_height};
    }
    return layout;
}

static void draw_link(cairo_t *cr, const HrStyle *style, HrRect above, HrRect below)
{
    double from = above.x + above.width / 2, to = below.x + below.width / 2,
           y = round((above.y + above.height + below.y) / 2);
    hr_set_colour(cr, style->muted);
    hr_draw_rule(cr, from, above.y + above.height, from, y);
    hr_draw_rule(cr, from, y, to, y);
    hr_draw_rule(cr, to, y, to, below.y);
}

static void draw_elbow(cairo_t *cr, const HrStyle *style, HrRect above, HrRect below)
{
    double x = (above.x + below.x) / 2, y = below.y + below.height / 2;
    hr_set_colour(cr, style->muted);
    hr_draw_rule(cr, x, above.y + above.height, x, y);
    hr_draw_rule(cr, x, y, below.x, y);
}

/* The budget counts all time, so the tree says what it leaves out; NULL if nothing. */
static const char *describe_base(const HrTable *table)
{
    if (hr_notices_find(table->notices, "tasks"))
        return _("of the shared cores");
    gboolean start_up = hr_notices_find(table->notices, "start-up") != NULL;
    if (hr_notices_find(table->notices, "not-traced"))
        return start_up ? _("traced, without start-up") : _("of the traced time");
    return start_up ? _("without start-up") : NULL;
}

/* The name, the figure with what it loses to, and a meter along the bottom. */
static void draw_box(cairo_t *cr, const HrStyle *style, const HrTable *table, const Box *box)
{
    HrRect rect = box->rect;
    double em = style->font_size, percent = hr_table_number(table, 0, box->node->column);
    double meter = round(0.3 * em), line = (rect.height - meter) / 2, x = rect.x + 0.6 * em,
           room = MAX(rect.width - 1.2 * em, 1);
    gboolean poor = percent < 100 * HR_GOOD_EFFICIENCY;
    HrColour colour = hr_stress_colour(style, poor);
    cairo_save(cr);
    hr_round_rect(cr, rect, 0.35 * em);
    cairo_clip(cr);
    hr_fill_rect(cr, rect, hr_colour_mix(style->background, colour, style->dark ? 0.2 : 0.12));
    hr_fill_rect(cr,
                 (HrRect){rect.x, rect.y + rect.height - meter, rect.width * percent / 100, meter},
                 colour);

    const char *title = _(column_of(table, box->node)->title);
    const char *loss = box->parent < 0                                  ? describe_base(table)
                       : is_split(table, box->node) || !box->node->loss ? NULL
                                                                        : _(box->node->loss);
    g_autofree char *figure = g_strdup_printf("%.1f%%", percent);
    hr_set_colour(cr, style->text);
    hr_draw_text(cr, style, x, rect.y + 0.6 * line, room,
                 hr_text_width(style, 0, title) > room ? HR_TEXT_SMALL : 0, title);
    hr_set_colour(cr, poor ? style->alert : style->text);
    room -= hr_draw_text(cr, style, x, rect.y + 1.45 * line, 0, HR_TEXT_BOLD, figure) + 0.5 * em;
    hr_set_colour(cr, style->muted);
    if (loss && hr_text_width(style, HR_TEXT_SMALL, loss) <= room)
        hr_draw_text(cr, style, rect.x + rect.width - 0.6 * em, rect.y + 1.45 * line, 0,
                     HR_TEXT_RIGHT | HR_TEXT_SMALL, loss);
    cairo_restore(cr);
}

static void draw(gconstpointer table, cairo_t *cr, const HrCanvas *canvas)
{
    const HrStyle *style = canvas->style;
    Layout layout = lay_out(table, style->font_size, canvas->width, canvas->height);
    if (layout.n == 0)
        hr_draw_message(cr, style, (HrRect){0, 0, canvas->width, canvas->height},
                        _("The selection holds no computing that efficiency counts. Start-up and "
                          "time that was not traced are left out."));

    for (const Box *box = layout.boxes; box < layout.boxes + layout.n; box++) {
        draw_box(cr, style, table, box);
        if (box->parent < 0 && box > layout.boxes) {
            double x = (box[-1].rect.x + box[-1].rect.width + box[1].rect.x) / 2;
            hr_set_colour(cr, style->grid);
            hr_draw_rule(cr, x, 0, x, canvas->height); /* between the two trees */
        }
        if (box->parent < 0)
            continue;
        const Box *parent = &layout.boxes[box->parent];
        (layout.listed ? draw_elbow : draw_link)(cr, style, parent->rect, box->rect);
        if (!layout.listed && box->node == parent->node->factors)
            hr_draw_text(cr, style, parent->rect.x + parent->rect.width / 2,
                         box->rect.y + box->rect.height / 2, 0, HR_TEXT_CENTRE, "×");
    }
}

static char *describe(gconstpointer table, const HrCanvas *canvas, double x, double y)
{
    Layout layout = lay_out(table, canvas->style->font_size, canvas->width, canvas->height);
    for (const Box *box = layout.boxes; box < layout.boxes + layout.n; box++) {
        if (!hr_rect_holds(box->rect, x, y))
            continue;
        const HrColumn *column = column_of(table, box->node);
        g_autofree char *figure = g_strdup_printf("%s: %.2f%%", _(column->title),
                                                  hr_table_number(table, 0, column->name));
        return g_strjoin("\n", figure, _(column->help),
                         hr_table_reason(table, 0, hr_table_column(table, column->name)), NULL);
    }
    return NULL;
}

static void size(gconstpointer table, const HrStyle *style, double *width, double *height)
{
    double em = style->font_size;
    if (is_split(table, &by_model) && *width == HR_PLOT_WIDTH * em)
        *width = ceil(6 * (LEAST_WIDTH + BOX_GAP) * em + 2 * MARGIN * em);
    Layout layout = lay_out(table, em, *width, *height);
    guint lines = MAX(layout.listed ? layout.n : layout.n_levels, 1);
    double gap = layout.listed ? LIST_GAP : LEVEL_GAP;
    *height = ceil((lines * (BOX_HEIGHT + gap) - gap + 2 * TOP) * em) + lines;
}

const HrPlotKind hr_efficiency_plot = {
    .name = "efficiency",
    .title = N_("Parallel efficiency"),
    .summary = N_("POP’s tree: each efficiency is the product of the two below it"),
    .needs = HR_NEED_COMPUTING,
    .prepare = prepare,
    .free = (GDestroyNotify)hr_table_free,
    .draw = draw,
    .describe = describe,
    .size = size,
};
