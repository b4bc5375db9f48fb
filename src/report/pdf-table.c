/* Fits a table's columns to the page, and draws its rows across pages. */
#include "report/pages.h"

#include "report/text.h"

#define FONT_SIZE 7.6

/* In font sizes. */
#define GAP 1.1
#define PADDING 0.3
#define INDENT 1.0
#define CHIP 1.0
#define NARROWEST_TEXT 14.0
#define NARROWEST_PROSE 22.0

/* A longer text is shortened, so that a row always fits on a page. */
#define MOST_LINES 12

typedef struct {
    guint index;
    double least, wanted; /* in font sizes */
    double x, width;
} Column;

typedef struct {
    const HrTable *table;
    HrStyle style;
    Column *columns;
    guint n_columns;
    double width;
} Grid;

static char *cell_text(const HrTable *table, gsize row, guint column)
{
    g_autofree char *display = hr_table_display(table, row, column);
    return hr_text_harmless(display);
}

static double ems(const HrStyle *style, HrTextFlags flags, const char *text)
{
    return hr_text_width(style, flags, text) / style->font_size + 0.1;
}

/* A heading may break between its words. */
static double heading_width(const HrStyle *style, const HrColumn *column)
{
    g_autofree char *heading = hr_column_heading(column);
    g_auto(GStrv) words = g_strsplit(heading, " ", -1);
    double widest = 0;
    for (GStrv word = words; *word; word++)
        widest = MAX(widest, ems(style, HR_TEXT_BOLD | HR_TEXT_SMALL, *word));
    return widest;
}

static HrTextFlags cell_flags(const HrTable *table, gsize row, guint column)
{
    return hr_table_reason(table, row, column) ? HR_TEXT_BOLD : 0;
}

static Column measure(const Grid *grid, guint index)
{
    const HrTable *table = grid->table;
    const HrColumn *format = &table->columns[index];
    double heading = heading_width(&grid->style, format), widest = 0;
    for (gsize row = 0; row < grid->table->n_rows; row++) {
        g_autofree char *text = cell_text(table, row, index);
        double indent = grid->n_columns == 0 ? INDENT * hr_table_info(table, row)->depth : 0;
        widest = MAX(widest, indent + ems(&grid->style, cell_flags(table, row, index), text));
    }

    double wanted =
        MAX(heading, widest + (format->flags & (HR_COLUMN_STRESS | HR_COLUMN_EFFECT) ? CHIP : 0));
    double least = format->flags & HR_COLUMN_PROSE  ? NARROWEST_PROSE
                   : format->type == HR_COLUMN_TEXT ? MAX(NARROWEST_TEXT, heading)
                                                    : wanted;
    return (Column){index, MIN(least, wanted), wanted};
}

/* Text wraps first, and only then does the font shrink. */
static void fit(Grid *grid)
{
    double least = 0, wanted = 0;
    for (guint i = 0; i < grid->n_columns; i++) {
        least += grid->columns[i].least + GAP;
        wanted += grid->columns[i].wanted + GAP;
    }
    double em = grid->style.font_size = MIN(FONT_SIZE, HR_BODY_WIDTH / least);
    double spare = HR_BODY_WIDTH / em - least;
    double share = wanted > least ? MIN(spare / (wanted - least), 1) : 0;
    double extra = MIN((spare - share * (wanted - least)) / grid->n_columns, 2 * GAP);

    grid->width = 0;
    for (guint i = 0; i < grid->n_columns; i++) {
        Column *column = &grid->columns[i];
        column->x = HR_PAGE_MARGIN + grid->width + GAP / 2 * em;
        column->width = (column->least + share * (column->wanted - column->least)) * em;
        grid->width += column->width + (GAP + (i + 1 < grid->n_columns ? extra : 0)) * em;
    }
}

static PangoLayout *cell_layout(const Grid *grid, const Column *column, double indent,
                                HrTextFlags flags, const char *text)
{
    PangoLayout *layout =
        hr_text_layout(&grid->style, MAX(column->width - indent, 1), flags | HR_TEXT_WRAP, text);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_height(layout, -MOST_LINES);
    if (grid->table->columns[column->index].type != HR_COLUMN_TEXT)
        pango_layout_set_alignment(layout, PANGO_ALIGN_RIGHT);
    return layout;
}

static double layout_height(PangoLayout *layout)
{
    int height;
    pango_layout_get_size(layout, NULL, &height);
    return pango_units_to_double(height);
}

static double tallest(const GPtrArray *layouts)
{
    double height = 0;
    for (guint i = 0; i < layouts->len; i++)
        height = MAX(height, layout_height(layouts->pdata[i]));
    return height;
}

static void show(cairo_t *cr, PangoLayout *layout, double x, double y, HrColour colour)
{
    hr_set_colour(cr, colour);
    cairo_move_to(cr, x, y);
    pango_cairo_show_layout(cr, layout);
    cairo_new_path(cr);
}

static void draw_headings(HrPages *pages, const Grid *grid)
{
    g_autoptr(GPtrArray) layouts = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; i < grid->n_columns; i++) {
        g_autofree char *heading = hr_column_heading(&grid->table->columns[grid->columns[i].index]);
        g_ptr_array_add(layouts, cell_layout(grid, &grid->columns[i], 0,
                                             HR_TEXT_BOLD | HR_TEXT_SMALL, heading));
    }

    pages->y += tallest(layouts);
    for (guint i = 0; i < grid->n_columns; i++)
        show(pages->cr, layouts->pdata[i], grid->columns[i].x,
             pages->y - layout_height(layouts->pdata[i]), grid->style.muted);
    pages->y += PADDING * grid->style.font_size;
    hr_fill_rect(pages->cr, (HrRect){HR_PAGE_MARGIN, pages->y, grid->width, 0.5},
                 grid->style.muted);
    pages->y += 0.5;
}

static void draw_chip(cairo_t *cr, const HrStyle *style, double x, double y, double stress)
{
    double em = style->font_size;
    hr_set_colour(cr, hr_stress_colour(style, stress));
    hr_round_rect(cr, (HrRect){x, y + 0.25 * em, 0.7 * em, 0.7 * em}, 0.15 * em);
    cairo_fill(cr);
}

static void draw_row(HrPages *pages, const Grid *grid, gsize row)
{
    const HrTable *table = grid->table;
    const HrStyle *style = &grid->style;
    double indent = INDENT * style->font_size * hr_table_info(table, row)->depth;
    g_autoptr(GPtrArray) layouts = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; i < grid->n_columns; i++) {
        guint index = grid->columns[i].index;
        g_autofree char *text = cell_text(table, row, index);
        g_ptr_array_add(layouts, cell_layout(grid, &grid->columns[i], i == 0 ? indent : 0,
                                             cell_flags(table, row, index), text));
    }

    double padding = PADDING * style->font_size, height = tallest(layouts) + 2 * padding;
    if (hr_pages_need(pages, height))
        draw_headings(pages, grid);
    if (row % 2)
        hr_fill_rect(pages->cr, (HrRect){HR_PAGE_MARGIN, pages->y, grid->width, height},
                     hr_colour_mix(style->background, style->grid, 0.45));

    for (guint i = 0; i < grid->n_columns; i++) {
        const Column *column = &grid->columns[i];
        double shade = hr_table_shade(table, row, column->index);
        if (!isnan(shade))
            draw_chip(pages->cr, style, column->x, pages->y + padding, shade);
        gboolean after_chip = !isnan(shade) && table->columns[column->index].type == HR_COLUMN_TEXT;
        show(pages->cr, layouts->pdata[i],
             column->x + (i == 0 ? indent : 0) + after_chip * CHIP * style->font_size,
             pages->y + padding,
             hr_table_reason(table, row, column->index) ? style->alert : style->text);
    }
    pages->y += height;
}

void hr_pages_table(HrPages *pages, const HrTable *table)
{
    g_autofree Column *columns = g_new(Column, table->n_columns);
    Grid grid = {table, pages->style, columns};
    for (guint i = 0; i < table->n_columns; i++) {
        if (table->columns[i].flags & HR_COLUMN_DETAIL)
            continue;
        columns[grid.n_columns] = measure(&grid, i);
        grid.n_columns++;
    }
    if (grid.n_columns == 0 || table->n_rows == 0)
        return;

    fit(&grid);
    draw_headings(pages, &grid);
    for (gsize row = 0; row < table->n_rows; row++)
        draw_row(pages, &grid, row);
}

double hr_pages_table_height(gsize n_rows)
{
    return (n_rows + 2.0) * (1.2 + 2 * PADDING) * FONT_SIZE;
}
