/* Gives each cell its text, tint and cost bar, and its tooltip. */
#include "app/widgets/table-cells.h"

#include "app/widgets/cost-cell.h"
#include "app/widgets/table-columns.h"
#include "base/units.h"
#include "plot/style.h"

#define ALERT_TINT 0.25
#define BAR_TINT 0.38
#define BAR_COLOUR ((HrColour)HR_RGB(0x3584e4))

static GdkRGBA rgba(HrColour colour)
{
    return (GdkRGBA){colour.red, colour.green, colour.blue, 1};
}

static void paint_row(GtkCellRenderer *cell, const HrStyle *style, const HrTable *table, guint row,
                      guint column)
{
    gboolean stress = !isnan(hr_table_shade(table, row, column));
    gboolean flagged = hr_table_reason(table, row, column) != NULL;
    HrColour fill = stress ? hr_stress_colour(style, hr_table_shade(table, row, column))
                           : hr_colour_mix(style->background, style->alert, ALERT_TINT);
    GdkRGBA back = rgba(fill), ink = rgba(hr_colour_ink(fill));

    g_autofree char *text = hr_table_display(table, row, column);
    g_object_set(cell, "text", text, "weight", flagged ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL,
                 "cell-background-rgba", stress || flagged ? &back : NULL, "foreground-rgba",
                 stress || flagged ? &ink : NULL, NULL);
}

static char *sum_text(const HrColumn *spec, double sum)
{
    int decimals = spec->type == HR_COLUMN_REAL ? hr_decimals(sum, spec->unit, spec->decimals) : 0;
    return isnan(sum) ? g_strdup("") : g_strdup_printf("%.*f", decimals, sum);
}

static char *rowless_text(const HrTableStore *store, HrLine line, GtkTreeViewColumn *column)
{
    GtkTreeView *view = GTK_TREE_VIEW(gtk_tree_view_column_get_tree_view(column));
    guint number = hr_column_number(column), n = line.fold ? line.fold->rows->len : line.unlisted;
    if (column != gtk_tree_view_get_column(view, 0))
        return sum_text(&store->table->columns[number], line.fold ? line.fold->sums[number] : NAN);
    if (n == 0)
        return g_strdup(store->order.matches ? _("No match") : "");
    return g_strdup_printf(line.fold ? ngettext("%u small row", "%u small rows", n)
                                     : ngettext("%u more", "%u more", n),
                           n);
}

void hr_cell_describe(GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
                      GtkTreeIter *iter, gpointer style)
{
    HrTableStore *store = HR_TABLE_STORE(model);
    const HrTable *table = store->table;
    HrLine line = hr_table_store_line(store, iter);
    guint number = hr_column_number(column);
    gboolean has_row = line.row != HR_NO_ROW;
    if (HR_IS_COST_CELL(cell)) {
        double cost = has_row     ? hr_table_number(table, line.row, table->columns[number].name)
                      : line.fold ? line.fold->sums[number]
                                  : 0;
        HrColour bar = hr_colour_mix(((const HrStyle *)style)->background, BAR_COLOUR, BAR_TINT);
        hr_cost_cell_set(HR_COST_CELL(cell), cost / store->highest_cost, rgba(bar));
    }
    g_object_set(cell, "style", has_row ? PANGO_STYLE_NORMAL : PANGO_STYLE_ITALIC, NULL);
    if (has_row) {
        paint_row(cell, style, table, line.row, number);
        return;
    }
    g_autofree char *text = rowless_text(store, line, column);
    g_object_set(cell, "text", text, "weight", PANGO_WEIGHT_NORMAL, "cell-background-set", FALSE,
                 "foreground-set", FALSE, NULL);
}

char *hr_cell_tooltip(HrTableStore *store, GtkTreeIter *iter, GtkTreeViewColumn *column)
{
    const HrTable *table = store->table;
    HrLine line = hr_table_store_line(store, iter);
    guint number = hr_column_number(column);
    if (line.fold)
        return g_strdup(_("Each of these has less than a hundredth of the total."));
    if (line.row == HR_NO_ROW)
        return g_strdup(_("Search or sort to bring other rows to the top, or export them all."));
    if (hr_table_reason(table, line.row, number))
        return g_strdup(hr_table_reason(table, line.row, number));
    if (table->columns[number].type != HR_COLUMN_TEXT ||
        !hr_table_cell(table, line.row, number).text)
        return NULL;

    g_autofree char *text = hr_table_display(table, line.row, number);
    const HrRowInfo *info = hr_table_info(table, line.row);
    if (info->file)
        return g_strdup_printf(_("%s\nDouble-click to open %s at line %u."), text, info->file,
                               info->line);
    return hr_column_is_cut(column) ? g_steal_pointer(&text) : NULL;
}
