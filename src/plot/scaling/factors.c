/* POP's table of factors: a row for each factor and a column for each run, coloured by value. */
#include "plot/scaling/scaling.h"

/* In font sizes. */
#define MARGIN 0.7
#define INDENT 1.0
#define ROW 2.0
#define COLUMN 5.0
#define WIDEST_COLUMN 8.0
#define NARROW_COLUMN 3.2 /* below this, figures lose their decimal */

/* The colours run from 100% to this, which puts POP's 80% in the middle. */
#define WORST 60.0

typedef struct {
    guint n_rows;
    const HrFactor *rows[16];
    double left, top, width, height; /* of the first cell */
} Grid;

static Grid grid_of(const HrStudy *study, const HrCanvas *canvas)
{
    double em = canvas->style->font_size, titles = 0;
    Grid grid = {0};
    for (const HrFactor *factor = hr_factors; factor->name; factor++) {
        if (!hr_study_shows(study, factor))
            continue;
        grid.rows[grid.n_rows++] = factor;
        titles = MAX(titles, factor->depth * INDENT * em +
                                 hr_text_width(canvas->style, HR_TEXT_BOLD, _(factor->title)));
    }
    grid.left = titles + 2 * MARGIN * em;
    grid.width = CLAMP((canvas->width - grid.left - MARGIN * em) / study->n, 2, WIDEST_COLUMN * em);
    grid.height = CLAMP((canvas->height - MARGIN * em) / (grid.n_rows + 2), 2, ROW * em);
    grid.top = 2 * grid.height;
    return grid;
}

static void draw_cell(cairo_t *cr, const HrStyle *style, HrRect cell, double value)
{
    HrColour fill =
        isnan(value) ? style->grid : hr_stress_colour(style, (100 - value) / (100 - WORST));
    hr_fill_rect(cr, cell, fill);
    gboolean narrow = cell.width < NARROW_COLUMN * style->font_size;
    g_autofree char *text = isnan(value) ? g_strdup("–") : g_strdup_printf("%.*f", !narrow, value);
    hr_set_colour(cr, hr_colour_ink(fill));
    if (hr_text_width(style, narrow ? HR_TEXT_SMALL : 0, "100") <= cell.width)
        hr_draw_text(cr, style, cell.x + cell.width / 2, cell.y + cell.height / 2, 0,
                     HR_TEXT_CENTRE | (narrow ? HR_TEXT_SMALL : 0), text);
}

static void factors_draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const HrStudy *study = data;
    const HrStyle *style = canvas->style;
    double em = style->font_size;
    Grid grid = grid_of(study, canvas);
    gboolean threaded = FALSE, ranked = FALSE;
    for (guint i = 0; i < study->n; i++) {
        threaded |= study->members[i].reduced->threads > study->members[i].reduced->ranks;
        ranked |= study->members[i].reduced->ranks > 1;
    }

    g_autofree char *caption = hr_study_caption(study);
    g_autofree char *line = g_strdup_printf(_("%s, in per cent"), caption);
    hr_set_colour(cr, style->muted);
    hr_draw_text(cr, style, MARGIN * em, grid.height * 0.6, canvas->width - em, HR_TEXT_SMALL,
                 line);
    hr_draw_text(cr, style, grid.left - MARGIN * em, grid.height * 1.5, 0, HR_TEXT_RIGHT,
                 !threaded ? _("Ranks")
                 : ranked  ? _("Ranks × threads")
                           : _("Threads"));
    hr_set_colour(cr, style->text);
    /* Where they crowd, the largest run keeps its heading. */
    double room_ends = canvas->width;
    for (guint i = study->n; i-- > 0;) {
        const HrReduced *run = study->members[i].reduced;
        g_autofree char *size =
            threaded && ranked
                ? g_strdup_printf("%u×%.3g", run->ranks, (double)run->threads / run->ranks)
                : g_strdup_printf("%u", run->threads);
        double half = hr_text_width(style, HR_TEXT_BOLD, size) / 2,
               x = MIN(grid.left + (i + 0.5) * grid.width, canvas->width - half);
        if (x + half > room_ends || x - half < grid.left - MARGIN * em / 2)
            continue;
        hr_draw_text(cr, style, x, grid.height * 1.5, 0, HR_TEXT_CENTRE | HR_TEXT_BOLD, size);
        room_ends = x - half - em / 2;
    }
    for (guint row = 0; row < grid.n_rows; row++) {
        const HrFactor *factor = grid.rows[row];
        double y = round(grid.top + row * grid.height);
        hr_set_colour(cr, style->text);
        hr_draw_text(cr, style, (MARGIN + factor->depth * INDENT) * em, y + grid.height / 2, 0,
                     factor->depth < 2 ? HR_TEXT_BOLD : 0, _(factor->title));
        for (guint i = 0; i < study->n; i++) {
            double x = round(grid.left + i * grid.width);
            draw_cell(cr, style,
                      (HrRect){x, y, round(grid.left + (i + 1) * grid.width) - x - 1,
                               round(grid.top + (row + 1) * grid.height) - y - 1},
                      hr_study_figure(study, &study->members[i], study->part, factor->name));
        }
    }
}

static char *factors_describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const HrStudy *study = data;
    Grid grid = grid_of(study, canvas);
    double column = (x - grid.left) / grid.width, row = (y - grid.top) / grid.height;
    if (column < 0 || column >= study->n || row < 0 || row >= grid.n_rows)
        return NULL;
    const HrStudyRun *member = &study->members[(guint)column];
    const HrFactor *factor = grid.rows[(guint)row];
    double value = hr_study_figure(study, member, study->part, factor->name);
    return isnan(value) ? NULL
                        : g_strdup_printf("%s · %s\n%s: %.2f%%", member->size, member->name,
                                          _(factor->title), value);
}

static void factors_size(gconstpointer data, const HrStyle *style, double *width, double *height)
{
    const HrStudy *study = data;
    Grid grid = grid_of(study, &(HrCanvas){*width, *height, style});
    *width = grid.left + (MAX(study->n, 4) * COLUMN + MARGIN) * style->font_size;
    *height = ((grid.n_rows + 2) * ROW + MARGIN) * style->font_size;
}

const HrPlotKind hr_scaling_factors_plot = {
    .name = "scaling-factors",
    .title = N_("POP’s factors"),
    .summary = N_("The efficiencies and scalabilities of several runs, coloured by value"),
    .needs = HR_NEED_STUDY,
    HR_STUDY_FUNCTIONS,
    .draw = factors_draw,
    .describe = factors_describe,
    .size = factors_size,
};
