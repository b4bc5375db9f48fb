/* One cache line, with its bytes across and the threads that touch it down. */
#include "analysis/objects/sharing.h"
#include "analysis/scope/scope.h"
#include "base/order.h"
#include "plot/draw.h"
#include "plot/legend.h"
#include "plot/objects/shades.h"

#define MOST_ROWS 32
#define WORD 8 /* the width of an access is not recorded; few are wider */

/* In font sizes. */
#define TOP 6.4
#define BOTTOM 3.6
#define LEFT 10.5
#define ROW 2.8

typedef struct {
    guint64 loads, stores;
    const HrContext *context; /* of its first store, or else of its first load */
} Cell;

typedef struct {
    guint32 thread;
    guint64 samples;
    Cell cells[HR_CACHE_LINE];
} Row;

typedef struct {
    const HrQuery *query;
    const HrAccesses *accesses;
    HrSharing sharing;
    char *heading, *caption; /* NULL if nothing is shared */
    GArray *rows;
    guint step; /* the bytes in a column */
    HrInterner threads;
} CacheLine;

static void count_run(const HrAccessRun *run, gpointer data)
{
    CacheLine *plot = data;
    for (const HrAccess *access = run->begin; run->task == plot->sharing.task && access < run->end;
         access++) {
        guint64 offset = access->address - plot->sharing.line_address;
        if (offset >= HR_CACHE_LINE)
            continue;
        guint32 index = hr_intern(&plot->threads, &(guint64){access->thread}, 1);
        if (index == plot->rows->len)
            g_array_append_vals(plot->rows, &(Row){run->first_thread + access->thread}, 1);

        Row *row = &g_array_index(plot->rows, Row, index);
        Cell *cell = &row->cells[offset];
        const HrContext *context = hr_accesses_context(plot->accesses, access->context);
        gboolean store = (context->flags & HR_ACCESS_STORE) != 0;
        if (!cell->context || (store && cell->stores == 0))
            cell->context = context;
        cell->stores += store;
        cell->loads += (context->flags & HR_ACCESS_LOAD) != 0;
        row->samples++;
        while (offset % plot->step != 0)
            plot->step /= 2;
    }
}

static int compare_samples(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(((const Row *)b)->samples, ((const Row *)a)->samples);
}

static int compare_threads(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(((const Row *)a)->thread, ((const Row *)b)->thread);
}

static void describe_line(CacheLine *plot)
{
    g_autofree char *subject = hr_sharing_subject(&plot->sharing);
    g_autofree char *place = hr_place_describe(plot->sharing.place);
    plot->heading = g_strdup_printf("%s: %s", hr_sharing_title(&plot->sharing), subject);

    GString *caption = g_string_new(NULL);
    g_string_printf(caption, _("The line at 0x%llx"),
                    (unsigned long long)plot->sharing.line_address);
    if (place)
        g_string_append_printf(caption, " · %s", place);
    if (plot->rows->len > MOST_ROWS) {
        g_string_append_printf(caption, _(" · the busiest %u of %u threads"), MOST_ROWS,
                               plot->rows->len);
        g_array_sort(plot->rows, compare_samples);
        g_array_set_size(plot->rows, MOST_ROWS);
    }
    g_array_sort(plot->rows, compare_threads);
    plot->caption = g_string_free(caption, FALSE);
}

/* The option `case` picks a row of the sharing table; failing that, `object` picks its first. */
static gboolean choose_case(const HrScope *scope, const GArray *found, guint *index, GError **error)
{
    double number = hr_options_number(scope->query->options, "case", 0);
    guint32 object = HR_ALL_OBJECTS;
    if (!hr_accesses_chosen(scope, &object, error))
        return FALSE;
    *index = number > 0 ? number - 1 : 0;
    if (number > 0 || object == HR_ALL_OBJECTS)
        return TRUE;

    const HrObject *wanted = hr_accesses_object(scope->accesses, object);
    while (*index < found->len && g_array_index(found, HrSharing, *index).objects[0] != wanted &&
           g_array_index(found, HrSharing, *index).objects[1] != wanted)
        ++*index;
    return TRUE;
}

static void cache_line_free(gpointer data)
{
    CacheLine *plot = data;
    g_array_unref(plot->rows);
    hr_interner_clear(&plot->threads);
    g_free(plot->heading);
    g_free(plot->caption);
    g_free(plot);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CacheLine, cache_line_free)

static gpointer cache_line_prepare(const HrQuery *query, GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    g_autoptr(GArray) found = scope ? hr_sharing_find(scope, error) : NULL;
    guint index = 0;
    if (!found || !choose_case(scope, found, &index, error))
        return NULL;

    g_autoptr(CacheLine) plot = g_new(CacheLine, 1);
    *plot = (CacheLine){query, scope->accesses, .rows = g_array_new(FALSE, FALSE, sizeof(Row)),
                        .step = WORD};
    if (index < found->len) {
        plot->sharing = g_array_index(found, HrSharing, index);
        if (!hr_accesses_visit(scope, count_run, plot, error))
            return NULL;
        describe_line(plot);
    }
    return g_steal_pointer(&plot);
}

static HrRect grid_area(const CacheLine *plot, const HrCanvas *canvas)
{
    double em = canvas->style->font_size;
    double height = MIN(canvas->height - (TOP + BOTTOM) * em, ROW * em * plot->rows->len);
    return (HrRect){LEFT * em, TOP * em, MAX(canvas->width - (LEFT + 1.5) * em, 1), MAX(height, 1)};
}

static HrRect cell_area(const CacheLine *plot, HrRect grid, guint row, guint offset)
{
    double byte = grid.width / HR_CACHE_LINE, height = grid.height / plot->rows->len;
    return (HrRect){grid.x + offset * byte + 1, grid.y + row * height + 1,
                    MAX(plot->step * byte - 2, 1), MAX(height - 2, 1)};
}

static char *cell_counts(const Cell *cell, const char *between)
{
    g_autofree char *stores = g_strdup_printf(ngettext("%llu store", "%llu stores", cell->stores),
                                              (unsigned long long)cell->stores);
    g_autofree char *loads = g_strdup_printf(ngettext("%llu load", "%llu loads", cell->loads),
                                             (unsigned long long)cell->loads);
    return g_strconcat(stores, between, loads, NULL);
}

static void draw_cell(cairo_t *cr, const HrStyle *style, HrRect area, const Cell *cell)
{
    HrColour colour = !cell->context ? style->grid : cell->stores > 0 ? style->write : style->read;
    hr_set_colour(cr, colour);
    hr_round_rect(cr, area, MIN(3, MIN(area.width, area.height) / 2));
    cairo_fill(cr);
    if (!cell->context)
        return;

    g_autofree char *counts = cell_counts(cell, "\n");
    g_auto(GStrv) lines = g_strsplit(counts, "\n", 2);
    double em = style->font_size;
    if (area.height < 2.2 * em || MAX(hr_text_width(style, HR_TEXT_SMALL, lines[0]),
                                      hr_text_width(style, HR_TEXT_SMALL, lines[1])) > area.width)
        return;
    hr_set_colour(cr, hr_colour_ink(colour));
    for (guint i = 0; i < 2; i++)
        hr_draw_text(cr, style, area.x + area.width / 2,
                     area.y + area.height / 2 + (i - 0.5) * 1.1 * em, 0,
                     HR_TEXT_CENTRE | HR_TEXT_SMALL, lines[i]);
}

static void draw_row(cairo_t *cr, const HrStyle *style, const CacheLine *plot, HrRect grid,
                     guint index)
{
    const Row *row = &g_array_index(plot->rows, Row, index);
    for (guint offset = 0; offset < HR_CACHE_LINE; offset += plot->step)
        draw_cell(cr, style, cell_area(plot, grid, index, offset), &row->cells[offset]);

    HrRect first = cell_area(plot, grid, index, 0);
    g_autofree char *name = hr_thread_describe(plot->query->run, row->thread);
    double em = style->font_size;
    hr_set_colour(cr, style->text);
    if (index % (guint)ceil(em / (first.height + 2)) == 0)
        hr_draw_text(cr, style, grid.x - 0.5 * em, first.y + first.height / 2, grid.x - em,
                     HR_TEXT_RIGHT | HR_TEXT_SMALL, name);
}

static void cache_line_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const CacheLine *plot = data;
    const HrStyle *style = canvas->style;
    double em = style->font_size;
    if (!plot->heading) {
        hr_draw_message(cr, style, (HrRect){0, 0, canvas->width, canvas->height},
                        _("No shared cache line was found here."));
        return;
    }
    hr_draw_object_heading(cr, canvas, plot->heading, 0);
    hr_set_colour(cr, style->muted);
    hr_draw_text(cr, style, em, 2.7 * em, canvas->width - 2 * em, HR_TEXT_SMALL, plot->caption);

    HrRect grid = grid_area(plot, canvas);
    HrLegend legend = hr_legend_begin(cr, canvas, grid.x, grid.y - 2 * em);
    hr_legend_key(&legend, style->write, _("Written"));
    hr_legend_key(&legend, style->read, _("Only read"));
    for (guint i = 0; i < plot->rows->len; i++)
        draw_row(cr, style, plot, grid, i);

    double bottom = grid.y + grid.height;
    hr_set_colour(cr, style->muted);
    for (guint offset = 0; offset <= HR_CACHE_LINE; offset += WORD) {
        g_autofree char *label = g_strdup_printf("%u", offset);
        hr_draw_text(cr, style, grid.x + grid.width * offset / HR_CACHE_LINE, bottom + 0.9 * em, 0,
                     HR_TEXT_CENTRE | HR_TEXT_SMALL, label);
    }
    hr_draw_text(cr, style, grid.x + grid.width / 2, bottom + 2.4 * em, 0, HR_TEXT_CENTRE,
                 _("Offset in the cache line (bytes)"));
}

/* NULL where no sample fell. */
static const Cell *cell_at(const CacheLine *plot, const HrCanvas *canvas, double x, double y,
                           guint *offset)
{
    HrRect grid = grid_area(plot, canvas);
    if (plot->rows->len == 0 || !hr_rect_holds(grid, x, y))
        return NULL;
    guint row = MIN((y - grid.y) / grid.height * plot->rows->len, plot->rows->len - 1);
    *offset = MIN((x - grid.x) / grid.width * HR_CACHE_LINE, HR_CACHE_LINE - 1);
    *offset -= *offset % plot->step;
    const Cell *cell = &g_array_index(plot->rows, Row, row).cells[*offset];
    return cell->context ? cell : NULL;
}

static char *cache_line_describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const CacheLine *plot = data;
    guint offset = 0;
    const Cell *cell = cell_at(plot, canvas, x, y, &offset);
    if (!cell)
        return NULL;
    g_autofree char *counts = cell_counts(cell, ", ");
    g_autofree char *place =
        hr_place_describe(hr_accesses_place(plot->accesses, cell->context->place));
    return g_strdup_printf(_("%s\nOffset %u: %s%s%s"),
                           hr_accesses_object(plot->accesses, cell->context->object)->name, offset,
                           counts, place ? "\n" : "", place ? place : "");
}

static void cache_line_pick(gconstpointer data, const HrCanvas *canvas, const HrGesture *gesture,
                            HrPick *pick)
{
    const CacheLine *plot = data;
    const Cell *cell = cell_at(plot, canvas, gesture->x, gesture->y, &(guint){0});
    if (cell && gesture->kind == HR_GESTURE_DOUBLE_CLICK) {
        const HrPlace *place = hr_accesses_place(plot->accesses, cell->context->place);
        pick->file = g_strdup(place->file);
        pick->line = place->line;
    }
}

static void cache_line_size(gconstpointer data, const HrStyle *style, double *width, double *height)
{
    const CacheLine *plot = data;
    *height = (TOP + BOTTOM + ROW * MIN(plot->rows->len, 16)) * style->font_size;
}

const HrPlotKind hr_cache_line_plot = {
    .name = "cache-line",
    .title = N_("A shared cache line"),
    .summary = N_("Which thread touches which bytes of a line that they share"),
    .needs = HR_NEED_ACCESSES,
    .options = hr_object_choice_options,
    .prepare = cache_line_prepare,
    .free = cache_line_free,
    .draw = cache_line_draw,
    .describe = cache_line_describe,
    .pick = cache_line_pick,
    .size = cache_line_size,
};
