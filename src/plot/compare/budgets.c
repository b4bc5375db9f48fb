/* The time budgets of two runs as two bars on one scale, so that the slower run's is longer. */
#include "analysis/compare/compare.h"
#include "plot/draw.h"
#include "plot/legend.h"

/* In font sizes. */
#define MARGIN 0.9
#define BAR 1.7
#define GAP 0.4
/* Of the canvas's width. */
#define WIDEST_NAME 0.25

/* A thinner part of a bar cannot be seen, and gets no key. */
#define LEAST_KEYED 0.002

typedef struct {
    char *labels[2], *totals[2];
    HrBasis basis;
    double parts[2][HR_N_SPENT]; /* seconds or, on a basis of shares, per cent */
    double longest;
} Budgets;

static void budgets_free(gpointer data)
{
    Budgets *budgets = data;
    for (guint side = 0; side < 2; side++) {
        g_free(budgets->labels[side]);
        g_free(budgets->totals[side]);
    }
    g_free(budgets);
}

static char *format_part(const Budgets *budgets, double part)
{
    if (budgets->basis == HR_BASIS_SHARE)
        return g_strdup_printf("%.1f%%", part);
    g_autofree char *time = hr_figure_format(&hr_figure_kinds[HR_FIGURE_SECONDS], part);
    return budgets->basis == HR_BASIS_TOTAL ? g_steal_pointer(&time)
                                            : g_strdup_printf(_("%s per iteration"), time);
}

static gpointer prepare(const HrQuery *query, GError **error)
{
    g_autoptr(HrComparison) both = hr_comparison_new(query, error);
    if (!both || !hr_compare_require(both, HR_SUMMARY_BUDGET, error))
        return NULL;

    Budgets *budgets = g_new0(Budgets, 1);
    budgets->basis = both->basis;
    for (guint side = 0; side < 2; side++) {
        const GArray *entries =
            hr_comparison_side(both, side, both->portion)->parts[HR_SUMMARY_BUDGET];
        double total = 0;
        for (HrSpent category = 0; category < HR_N_SPENT; category++) {
            const HrEntry *entry = hr_entries_find(entries, hr_categories[category].name);
            total += budgets->parts[side][category] = entry && both->basis == HR_BASIS_SHARE
                                                          ? entry->percent
                                                          : hr_compare_seconds(both, side, entry);
        }
        budgets->labels[side] = g_strconcat(side ? "B: " : "A: ", both->names[side], NULL);
        budgets->totals[side] = format_part(budgets, total);
        budgets->longest = MAX(budgets->longest, total);
    }
    return budgets;
}

/* The part of a bar from the start of one category to the start of another. */
static HrRect span_of(const Budgets *budgets, const HrCanvas *canvas, guint side, HrSpent from,
                      HrSpent to)
{
    const HrStyle *style = canvas->style;
    double em = style->font_size, ends[2] = {0};
    double names = MAX(hr_text_width(style, HR_TEXT_BOLD, budgets->labels[0]),
                       hr_text_width(style, HR_TEXT_BOLD, budgets->labels[1]));
    double totals = MAX(hr_text_width(style, 0, budgets->totals[0]),
                        hr_text_width(style, 0, budgets->totals[1]));
    double left = MIN(names, WIDEST_NAME * canvas->width) + 2 * MARGIN * em;
    double scale = MAX(canvas->width - left - totals - 2 * MARGIN * em, 1) / budgets->longest;
    for (HrSpent category = 0; category < to; category++) {
        ends[0] += category < from ? budgets->parts[side][category] : 0;
        ends[1] += budgets->parts[side][category];
    }
    double x = round(left + ends[0] * scale);
    return (HrRect){x, round((GAP + side * (BAR + GAP)) * em), round(left + ends[1] * scale) - x,
                    round(BAR * em)};
}

static double draw_legend(const Budgets *budgets, cairo_t *cr, const HrCanvas *canvas)
{
    double em = canvas->style->font_size;
    HrLegend legend = hr_legend_begin(cr, canvas, MARGIN * em, 2 * (BAR + GAP) * em);
    for (HrSpent category = 0; category < HR_N_SPENT; category++)
        if (MAX(budgets->parts[0][category], budgets->parts[1][category]) >
            LEAST_KEYED * budgets->longest)
            hr_legend_key(&legend, hr_spent_colour(canvas->style, category),
                          _(hr_categories[category].title));
    return hr_legend_bottom(&legend);
}

static void draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const Budgets *budgets = data;
    const HrStyle *style = canvas->style;
    double margin = MARGIN * style->font_size;
    if (!(budgets->longest > 0)) {
        hr_draw_message(cr, style, (HrRect){0, 0, canvas->width, canvas->height},
                        _("The selection holds nothing to show."));
        return;
    }
    for (guint side = 0; side < 2; side++) {
        for (HrSpent category = 0; category < HR_N_SPENT; category++)
            hr_fill_rect(cr, span_of(budgets, canvas, side, category, category + 1),
                         hr_spent_colour(style, category));
        HrRect bar = span_of(budgets, canvas, side, 0, HR_N_SPENT);
        double middle = bar.y + bar.height / 2;
        hr_set_colour(cr, style->text);
        hr_draw_text(cr, style, margin, middle, bar.x - 1.5 * margin, HR_TEXT_BOLD,
                     budgets->labels[side]);
        hr_draw_text(cr, style, bar.x + bar.width + margin / 2, middle, 0, 0,
                     budgets->totals[side]);
    }
    draw_legend(budgets, cr, canvas);
}

static char *describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const Budgets *budgets = data;
    for (HrSpent category = 0; category < HR_N_SPENT; category++) {
        if (!hr_rect_holds(span_of(budgets, canvas, 0, category, category + 1), x, y) &&
            !hr_rect_holds(span_of(budgets, canvas, 1, category, category + 1), x, y))
            continue;
        g_autofree char *a = format_part(budgets, budgets->parts[0][category]),
                        *b = format_part(budgets, budgets->parts[1][category]);
        return g_strdup_printf("%s\nA: %s\nB: %s", _(hr_categories[category].title), a, b);
    }
    return NULL;
}

static void size(gconstpointer data, const HrStyle *style, double *width, double *height)
{
    *height = ceil(draw_legend(data, NULL, &(HrCanvas){*width, *height, style}));
}

const HrPlotKind hr_compare_budget_plot = {
    .name = "compare-budget",
    .title = N_("Where the average thread’s time went"),
    .summary = N_("The time budgets of two runs, as bars on one scale"),
    .needs = HR_NEED_SECOND_RUN | HR_NEED_OR_SUMMARY | HR_NEED_COMPUTING,
    .uses = HR_NEED_ACTIVITY,
    .prepare = prepare,
    .free = budgets_free,
    .draw = draw,
    .describe = describe,
    .size = size,
};
