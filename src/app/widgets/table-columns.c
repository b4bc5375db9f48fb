/* Makes a tree view's columns, measures their cells and shares the width among them. */
#include "app/widgets/table-columns.h"

#include "app/widgets/cost-cell.h"
#include "plot/draw.h"

#define COLUMN_KEY "hr-column"
#define CELL_PADDING 6
#define CELL_MARGINS (2 * CELL_PADDING + 6)
#define LEVEL_WIDTH 18
#define PROSE_WIDTH 440
#define BAR_WIDTH 92
#define LEAST_SPARE 40

/* The limits of a text column that has to give way. The first column gets twice the least. */
#define NARROWEST_TEXT 72
#define WIDEST_TEXT 420

/* Of the texts that are nearly as long as the longest, this many are measured. */
#define MOST_MEASURED 64
#define NEARLY 0.75

/* GTK would measure every cell, so a table with more rows gets the widths that are found here. */
#define LONG_TABLE 100

typedef struct {
    guint number;
    gboolean is_main, gives_way;
    int least, natural;
    int given; /* the last width that was set here */
} Column;

static Column *column_of(GtkTreeViewColumn *column)
{
    return g_object_get_data(G_OBJECT(column), COLUMN_KEY);
}

int hr_column_number(GtkTreeViewColumn *column)
{
    return column_of(column) ? (int)column_of(column)->number : -1;
}

static GtkWidget *heading_new(const HrColumn *spec)
{
    gboolean text = spec->type == HR_COLUMN_TEXT;
    g_autofree char *markup = spec->unit
                                  ? g_markup_printf_escaped("%s\n<span weight='normal'>%s</span>",
                                                            _(spec->title), spec->unit)
                                  : g_markup_escape_text(_(spec->title), -1);
    return g_object_new(GTK_TYPE_LABEL, "visible", TRUE, "label", markup, "use-markup", TRUE,
                        "justify", text ? GTK_JUSTIFY_LEFT : GTK_JUSTIFY_RIGHT, NULL);
}

GtkTreeViewColumn *hr_columns_add(GtkTreeView *view, const HrTable *table, guint number,
                                  GtkTreeCellDataFunc describe, gpointer data)
{
    const HrColumn *spec = &table->columns[number];
    gboolean text = spec->type == HR_COLUMN_TEXT, cost = (spec->flags & HR_COLUMN_COST) != 0;
    Column info = {number, .gives_way = text && !(spec->flags & HR_COLUMN_PROSE), .given = -1};
    GtkCellRenderer *cell = g_object_new(cost ? HR_TYPE_COST_CELL : GTK_TYPE_CELL_RENDERER_TEXT,
                                         "xalign", text ? 0.0 : 1.0, "xpad", CELL_PADDING, NULL);
    if (spec->flags & HR_COLUMN_PROSE)
        g_object_set(cell, "wrap-width", PROSE_WIDTH, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
    /* Names tend to share their start, and a location ends in its line. Quoted text is read from
     * its start. */
    if (info.gives_way)
        g_object_set(cell, "ellipsize",
                     g_str_has_suffix(spec->name, "_text") ? PANGO_ELLIPSIZE_END
                                                           : PANGO_ELLIPSIZE_MIDDLE,
                     NULL);

    g_autofree char *title = hr_column_heading(spec);
    GtkTreeViewColumn *column = g_object_new(
        GTK_TYPE_TREE_VIEW_COLUMN, "title", title, "widget", heading_new(spec), "clickable", TRUE,
        "resizable", text, "alignment", text ? 0.0 : 1.0, "min-width", cost ? BAR_WIDTH : -1, NULL);
    g_object_set_data_full(G_OBJECT(column), COLUMN_KEY, g_memdup2(&info, sizeof info), g_free);
    gtk_tree_view_column_pack_start(column, cell, TRUE);
    gtk_tree_view_column_set_cell_data_func(column, cell, describe, data, NULL);
    gtk_tree_view_append_column(view, column);
    if (spec->help)
        gtk_widget_set_tooltip_text(gtk_tree_view_column_get_button(column), _(spec->help));
    return column;
}

static int text_width(PangoLayout *layout, const char *text)
{
    int width;
    pango_layout_set_text(layout, text, -1);
    pango_layout_get_pixel_size(layout, &width, NULL);
    return width;
}

/* In characters, of which a level of the tree takes about two. */
static gsize cell_length(const HrTable *table, gsize row, guint column, gboolean indented)
{
    g_autofree char *figure =
        table->columns[column].type == HR_COLUMN_TEXT ? NULL : hr_table_display(table, row, column);
    const char *text = figure ? figure : hr_table_cell(table, row, column).text;
    return (text ? g_utf8_strlen(text, -1) : 1) +
           (indented ? 2 * hr_table_info(table, row)->depth : 0);
}

static int cells_width(PangoLayout *layout, const HrTable *table, guint column, gboolean indented)
{
    gsize n = table->n_rows, longest = 0;
    for (gsize row = 0; row < n; row++)
        longest = MAX(longest, cell_length(table, row, column, indented));

    int widest = 0;
    for (gsize row = 0, measured = 0; row < n && longest > 0; row++) {
        gsize length = cell_length(table, row, column, indented);
        if (length < NEARLY * longest || (measured >= MOST_MEASURED && length < longest))
            continue;
        g_autofree char *text = hr_table_display(table, row, column);
        int levels = indented ? (int)hr_table_info(table, row)->depth + 1 : 0;
        widest = MAX(widest, text_width(layout, text) + levels * LEVEL_WIDTH);
        if (++measured > MOST_MEASURED && length == longest)
            break;
    }
    return widest;
}

/* The widest are the highest, the lowest, or with more decimals the nearest to 0. Any may be bold,
 * and a fold shows a sum. */
static int figures_width(PangoLayout *layout, const HrTable *table, guint column, int least)
{
    const HrColumn *spec = &table->columns[column];
    gsize rows[3] = {0};
    double bests[] = {-INFINITY, -INFINITY, -INFINITY}, sum = 0;
    for (gsize row = 0; row < table->n_rows; row++) {
        HrCell cell = hr_table_cell(table, row, column);
        double value = spec->type == HR_COLUMN_REAL    ? cell.real
                       : cell.integer == HR_NO_INTEGER ? NAN
                                                       : (double)cell.integer;
        const double merits[] = {value, -value, value != 0 ? -fabs(value) : NAN};
        for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
            rows[i] = merits[i] > bests[i] ? row : rows[i];
            bests[i] = fmax(bests[i], merits[i]);
        }
        sum += isfinite(value) ? value : 0;
    }

    PangoAttrList *bold = pango_attr_list_new();
    pango_attr_list_insert(bold, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    g_autofree char *total = g_strdup_printf("%.*f", spec->decimals, sum);
    int widest = spec->flags & (HR_COLUMN_COST | HR_COLUMN_ADDS) ? text_width(layout, total) : 0;
    pango_layout_set_attributes(layout, bold);
    pango_attr_list_unref(bold);
    for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *text = hr_table_display(table, rows[i], column);
        widest = MAX(widest, text_width(layout, text));
    }
    return MAX(widest, least);
}

static void measure(GtkTreeView *view, GtkTreeViewColumn *column, const HrTable *table)
{
    Column *info = column_of(column);
    gboolean is_first = column == gtk_tree_view_get_column(view, 0);
    g_autoptr(HrTextLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(view), NULL);
    int heading;
    gtk_widget_get_preferred_width(gtk_tree_view_column_get_button(column), NULL, &heading);
    gboolean indented = is_first && gtk_tree_view_get_show_expanders(view);
    int cells = table->columns[info->number].type == HR_COLUMN_TEXT || table->n_rows <= LONG_TABLE
                    ? cells_width(layout, table, info->number, indented)
                    : figures_width(layout, table, info->number, is_first * NARROWEST_TEXT) +
                          indented * LEVEL_WIDTH;
    if (table->columns[info->number].flags & HR_COLUMN_PROSE)
        cells = MIN(cells, PROSE_WIDTH);
    heading = MAX(heading, gtk_tree_view_column_get_min_width(column));
    info->least = MAX(heading, (1 + is_first) * NARROWEST_TEXT);
    /* The first column also says how many rows a fold stands for. */
    info->natural = MAX(indented ? info->least : heading, cells + CELL_MARGINS);
}

static void put_first(GtkTreeView *view, const GList *columns, const HrTable *table,
                      const char *const *names)
{
    GtkTreeViewColumn *last = NULL;
    for (gboolean is_main = TRUE; *names; names++) {
        is_main &= **names != 0;
        int number = hr_table_column(table, *names);
        for (const GList *item = columns; item && number >= 0; item = item->next) {
            if (hr_column_number(item->data) == number) {
                gtk_tree_view_move_column_after(view, item->data, last);
                last = item->data;
                column_of(last)->is_main = is_main;
            }
        }
    }
}

static void choose_main(const GList *columns, const HrTable *table)
{
    guint last = G_MAXUINT;
    for (guint i = 0; i < table->n_columns; i++) {
        const HrColumn *spec = &table->columns[i];
        if (!(spec->flags & HR_COLUMN_DETAIL) && spec->type != HR_COLUMN_TEXT &&
            (last == G_MAXUINT || spec->flags & HR_COLUMN_COST))
            last = i;
    }
    for (; columns; columns = columns->next)
        if (column_of(columns->data))
            column_of(columns->data)->is_main = column_of(columns->data)->number <= last;
}

static gboolean is_resized(GtkTreeViewColumn *column)
{
    return gtk_tree_view_column_get_fixed_width(column) != column_of(column)->given;
}

static gboolean has_even_rows(const HrTable *table)
{
    for (guint i = 0; i < table->n_columns; i++)
        if (table->columns[i].flags & HR_COLUMN_PROSE)
            return FALSE;
    return TRUE;
}

static void fix_sizes(GtkTreeView *view, const GList *columns, gboolean fixed)
{
    for (; columns; columns = columns->next) {
        Column *info = column_of(columns->data);
        gtk_tree_view_column_set_sizing(columns->data, fixed ? GTK_TREE_VIEW_COLUMN_FIXED
                                                             : GTK_TREE_VIEW_COLUMN_GROW_ONLY);
        if (info && !info->gives_way && !is_resized(columns->data))
            gtk_tree_view_column_set_fixed_width(columns->data,
                                                 info->given = fixed ? info->natural : -1);
    }
    gtk_tree_view_set_fixed_height_mode(view, fixed);
}

void hr_columns_arrange(GtkTreeView *view, const HrTable *table, const char *const *first)
{
    g_autoptr(GList) columns = gtk_tree_view_get_columns(view);
    if (first)
        put_first(view, columns, table, first);
    else
        choose_main(columns, table);
    for (const GList *item = columns; item; item = item->next)
        if (column_of(item->data))
            measure(view, item->data, table);
    fix_sizes(view, columns, table->n_rows > LONG_TABLE && has_even_rows(table));
    hr_columns_fit(view, gtk_widget_get_allocated_width(GTK_WIDGET(view)));
}

/* How far the text of the main columns, and of the others, may go beyond its least. */
typedef struct {
    int main, other;
} Extra;

/* The first column gets twice the extra. */
static int width_with(GtkTreeViewColumn *column, Extra extra)
{
    const Column *info = column_of(column);
    int own = info->is_main ? extra.main : extra.other;
    if (is_resized(column))
        return gtk_tree_view_column_get_fixed_width(column);
    if (!info->gives_way || own == G_MAXINT)
        return info->natural;
    GtkTreeView *view = GTK_TREE_VIEW(gtk_tree_view_column_get_tree_view(column));
    int allowed = info->least + (column == gtk_tree_view_get_column(view, 0) ? 2 : 1) * own;
    return MIN(info->natural, MIN(allowed, WIDEST_TEXT));
}

static int total_width(const GList *columns, Extra extra, gboolean main_only)
{
    int total = 0;
    for (; columns; columns = columns->next)
        if (column_of(columns->data) && (!main_only || column_of(columns->data)->is_main))
            total += width_with(columns->data, extra);
    return total;
}

static Extra choose_extra(const GList *columns, int width)
{
    Extra extra = {G_MAXINT, G_MAXINT};
    if (total_width(columns, extra, FALSE) <= width)
        return extra;
    extra = (Extra){WIDEST_TEXT, WIDEST_TEXT};
    while (extra.main > 0 && total_width(columns, extra, TRUE) > width)
        extra.main -= 2;
    if (total_width(columns, (Extra){extra.main, 0}, FALSE) <= width)
        while (total_width(columns, extra, FALSE) > width)
            extra.other -= 2;
    return extra;
}

void hr_columns_fit(GtkTreeView *view, int width)
{
    g_autoptr(GList) columns = gtk_tree_view_get_columns(view);
    Extra extra = choose_extra(columns, width);
    for (const GList *item = columns; item; item = item->next) {
        Column *info = column_of(item->data);
        int wanted = info && info->gives_way ? width_with(item->data, extra) : -1;
        if (wanted >= 0 && wanted != info->given && !is_resized(item->data))
            gtk_tree_view_column_set_fixed_width(item->data, info->given = wanted);
    }
    /* The empty last column keeps figures under their headings where there is room to spare. */
    if (columns)
        gtk_tree_view_column_set_visible(g_list_last(columns)->data,
                                         total_width(columns, extra, FALSE) + LEAST_SPARE < width);
}

gboolean hr_column_is_cut(GtkTreeViewColumn *column)
{
    const Column *info = column_of(column);
    return info->gives_way && gtk_tree_view_column_get_width(column) < info->natural;
}
