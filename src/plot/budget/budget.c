/* The table `budget` as one bar, over a key that gives each category's share. */
#include "analysis/budget/budget.h"
#include "analysis/query/area.h"
#include "base/units.h"
#include "plot/draw.h"

/* In font sizes. */
#define MARGIN 0.9
#define TOP 0.4
#define BAR 2.2
#define KEY_TOP 3.1
#define KEY_LINE 1.55
#define KEY_SHARE 4.7 /* where the share ends; the title follows */
#define KEY_TITLE 5.2
#define KEY_GAP 1.0

/* A smaller percentage would read 0.0, so it gets no place in the key. */
#define LEAST_KEYED 0.05

extern const HrArea hr_budget_area;

static gpointer prepare(const HrQuery *query, GError **error)
{
    return hr_area_table(&hr_budget_area, "budget")->build(query, error);
}

static double percent_of(const HrTable *table, gsize row)
{
    return hr_table_number(table, row, "percent");
}

/* The key's rows of the table, which fill one column after another. */
typedef struct {
    guint n, lines;
    gsize rows[HR_N_SPENT];
    double width; /* of a column, with its gap */
} Key;

/* Where not all fit, the smallest go. */
static Key lay_out_key(const HrTable *table, const HrStyle *style, double width, double height)
{
    double em = style->font_size, room = width - (2 * MARGIN - KEY_GAP) * em, widest = 0;
    for (gsize row = 0; row < table->n_rows; row++)
        if (percent_of(table, row) >= LEAST_KEYED)
            widest = MAX(widest,
                         hr_text_width(style, HR_TEXT_SMALL, hr_table_text(table, row, "title")));
    guint columns = CLAMP(room / (widest + (KEY_TITLE + KEY_GAP) * em), 1, HR_N_SPENT),
          lines = CLAMP((height / em - KEY_TOP) / KEY_LINE, 0, HR_N_SPENT);
    Key key = {.width = room / columns};
    for (gsize row = 0; row < table->n_rows; row++) {
        guint larger = 0;
        for (gsize other = 0; other < table->n_rows; other++)
            larger += percent_of(table, other) > percent_of(table, row);
        if (percent_of(table, row) >= LEAST_KEYED && larger < columns * lines &&
            key.n < columns * lines)
            key.rows[key.n++] = row;
    }
    key.lines = (key.n + columns - 1) / columns;
    return key;
}

static HrRect key_entry(const Key *key, guint index, double em)
{
    guint column = index / key->lines, line = index % key->lines;
    return (HrRect){MARGIN * em + column * key->width, (KEY_TOP + line * KEY_LINE) * em,
                    key->width - KEY_GAP * em, KEY_LINE * em};
}

static HrRect area(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    double em = canvas->style->font_size;
    return (HrRect){round(MARGIN * em), round(TOP * em),
                    MAX(round(canvas->width - 2 * MARGIN * em), 1), round(BAR * em)};
}

static HrRect segment(const HrTable *table, const HrCanvas *canvas, gsize row)
{
    HrRect bar = area(table, canvas, 0, 0);
    double before = 0;
    for (gsize i = 0; i < row; i++)
        before += percent_of(table, i);
    double from = round(bar.width * before / 100),
           to = round(bar.width * (before + percent_of(table, row)) / 100);
    return (HrRect){bar.x + from, bar.y, to - from, bar.height};
}

static HrColour colour_of(const HrTable *table, const HrStyle *style, gsize row)
{
    return hr_spent_colour(style, hr_table_info(table, row)->key);
}

static void draw_segment(const HrTable *table, cairo_t *cr, const HrCanvas *canvas, gsize row)
{
    const HrStyle *style = canvas->style;
    HrRect part = segment(table, canvas, row);
    const char *title = hr_table_text(table, row, "title");
    hr_fill_rect(cr, part, colour_of(table, style, row));
    hr_set_colour(cr, hr_colour_ink(colour_of(table, style, row)));
    if (hr_text_width(style, 0, title) + style->font_size < part.width)
        hr_draw_text(cr, style, part.x + part.width / 2, part.y + part.height / 2, 0,
                     HR_TEXT_CENTRE, title);
}

static void draw(gconstpointer data, cairo_t *cr, const HrCanvas *canvas)
{
    const HrTable *table = data;
    const HrStyle *style = canvas->style;
    double em = style->font_size;
    if (table->n_rows == 0) {
        hr_draw_message(cr, style, (HrRect){0, 0, canvas->width, canvas->height},
                        _("The selection holds nothing to show."));
        return;
    }

    cairo_save(cr);
    hr_round_rect(cr, area(table, canvas, 0, 0), 0.3 * em);
    cairo_clip(cr);
    for (gsize row = 0; row < table->n_rows; row++)
        draw_segment(table, cr, canvas, row);
    cairo_restore(cr);

    Key key = lay_out_key(table, canvas->style, canvas->width, canvas->height);
    for (guint i = 0; i < key.n; i++) {
        HrRect entry = key_entry(&key, i, em);
        double y = entry.y + entry.height / 2;
        g_autofree char *share = g_strdup_printf("%.1f%%", percent_of(table, key.rows[i]));
        hr_draw_key(cr, style, entry.x, y, colour_of(table, style, key.rows[i]), "");
        hr_draw_text(cr, style, entry.x + KEY_SHARE * em, y, 0,
                     HR_TEXT_RIGHT | HR_TEXT_SMALL | HR_TEXT_BOLD, share);
        hr_draw_text(cr, style, entry.x + KEY_TITLE * em, y,
                     MAX(entry.width - (KEY_TITLE - KEY_GAP) * em, 1), HR_TEXT_SMALL,
                     hr_table_text(table, key.rows[i], "title"));
    }
}

static char *describe_row(const HrTable *table, gsize row)
{
    const char *part = hr_table_text(table, row, "largest_part");
    g_autofree char *time = hr_format_time(hr_table_number(table, row, "seconds") * HR_SECOND);
    g_autofree char *share = g_strdup_printf(_("%.1f%% of the time, or %s summed over threads"),
                                             percent_of(table, row), time);
    g_autofree char *largest = part ? g_strdup_printf(_("Largest part: %s"), part) : NULL;
    return g_strjoin("\n", hr_table_text(table, row, "title"), share, largest, NULL);
}

static char *describe(gconstpointer data, const HrCanvas *canvas, double x, double y)
{
    const HrTable *table = data;
    double em = canvas->style->font_size;
    for (gsize row = 0; row < table->n_rows; row++)
        if (hr_rect_holds(segment(table, canvas, row), x, y))
            return describe_row(table, row);
    Key key = lay_out_key(table, canvas->style, canvas->width, canvas->height);
    for (guint i = 0; i < key.n; i++)
        if (hr_rect_holds(key_entry(&key, i, em), x, y))
            return describe_row(table, key.rows[i]);
    return NULL;
}

static void size(gconstpointer data, const HrStyle *style, double *width, double *height)
{
    Key key = lay_out_key(data, style, *width, INFINITY);
    *height = ceil((KEY_TOP + key.lines * KEY_LINE + TOP) * style->font_size);
}

const HrPlotKind hr_budget_plot = {
    .name = "budget",
    .title = N_("Where the time went"),
    .summary = N_("All threads’ time as one bar: computing, and each way of losing it"),
    .needs = HR_NEED_COMPUTING,
    .prepare = prepare,
    .free = (GDestroyNotify)hr_table_free,
    .draw = draw,
    .area = area,
    .describe = describe,
    .size = size,
};
