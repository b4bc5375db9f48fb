/* Searches, sorts and folds rows, and gives each an identity that outlasts a rebuild. */
#include "app/widgets/table-rows.h"

/* Of what all siblings cost: the most that a folded row may, and that all of them may together. */
#define NEGLIGIBLE 0.01
#define MOST_FOLDED 0.1

#define LONGEST_UNFOLDED 8
#define FEWEST_FOLDED 3

typedef struct {
    const HrTable *table;
    HrRowOrder order;
} Sorting;

static int compare_cells(HrColumnType type, HrCell a, HrCell b)
{
    if (type == HR_COLUMN_TEXT)
        return strverscmp(a.text, b.text);
    if (type == HR_COLUMN_INTEGER)
        return (a.integer > b.integer) - (a.integer < b.integer);
    return (a.real > b.real) - (a.real < b.real);
}

static int compare_rows(gconstpointer first, gconstpointer second, gpointer data)
{
    const Sorting *sorting = data;
    const HrTable *table = sorting->table;
    guint a = *(const guint *)first, b = *(const guint *)second, column = sorting->order.column;

    gboolean known_a = hr_table_is_known(table, a, column);
    gboolean known_b = hr_table_is_known(table, b, column);
    if (!known_a || !known_b)
        return known_b - known_a;
    int sign = compare_cells(table->columns[column].type, hr_table_cell(table, a, column),
                             hr_table_cell(table, b, column));
    return sorting->order.rising ? sign : -sign;
}

GArray *hr_table_siblings(const HrTable *table, guint first, HrRowOrder order)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint));
    guint level = hr_table_info(table, first)->depth;
    for (guint row = first; row < table->n_rows; row++) {
        guint depth = hr_table_info(table, row)->depth;
        if (depth < level)
            break;
        if (depth == level && (!order.matches || order.matches[row]))
            g_array_append_val(rows, row);
    }
    if (order.column != HR_UNSORTED)
        g_array_sort_with_data(rows, compare_rows, &(Sorting){table, order});
    return rows;
}

gboolean hr_table_has_children(const HrTable *table, guint row)
{
    return row + 1 < table->n_rows &&
           hr_table_info(table, row + 1)->depth > hr_table_info(table, row)->depth;
}

char *hr_table_row_identity(const HrTable *table, guint row)
{
    const HrRowInfo *info = hr_table_info(table, row);
    g_autofree char *name = hr_table_display(table, row, 0);
    return g_strdup_printf("%u/%" G_GUINT64_FORMAT "/%s", info->depth, info->key, name);
}

static gboolean holds(const HrTable *table, gsize row, const char *folded)
{
    for (guint i = 0; i < table->n_columns; i++) {
        const HrColumn *spec = &table->columns[i];
        if (spec->type != HR_COLUMN_TEXT || spec->flags & HR_COLUMN_DETAIL ||
            !hr_table_is_known(table, row, i))
            continue;
        g_autofree char *text = g_utf8_casefold(hr_table_cell(table, row, i).text, -1);
        if (strstr(text, folded))
            return TRUE;
    }
    return FALSE;
}

guint8 *hr_table_search(const HrTable *table, const char *text)
{
    g_autofree char *folded = g_utf8_casefold(text, -1);
    g_autoptr(GArray) above = g_array_new(FALSE, TRUE, sizeof(guint));
    guint8 *matches = g_new0(guint8, table->n_rows + 1);
    for (guint row = 0; row < table->n_rows; row++) {
        g_array_set_size(above, hr_table_info(table, row)->depth);
        if (above->len > 0)
            matches[row] = matches[g_array_index(above, guint, above->len - 1)] & HR_ROW_FOUND;
        if (!matches[row] && holds(table, row, folded)) {
            matches[row] = HR_ROW_FOUND;
            for (guint i = 0; i < above->len; i++)
                matches[g_array_index(above, guint, i)] |= HR_ROW_LEADS;
        }
        g_array_append_val(above, row);
    }
    return matches;
}

int hr_table_cost_column(const HrTable *table)
{
    for (guint i = 0; i < table->n_columns; i++)
        if ((table->columns[i].flags & (HR_COLUMN_COST | HR_COLUMN_DETAIL)) == HR_COLUMN_COST)
            return (int)i;
    return -1;
}

static double figure_of(const HrTable *table, const GArray *rows, guint index, guint column)
{
    return hr_table_number(table, g_array_index(rows, guint, index), table->columns[column].name);
}

/* The highest cost that is folded: the cheapest rows go first, until they would matter together. */
static double fold_limit(const HrTable *table, const GArray *siblings, guint column)
{
    g_autoptr(GArray) rising = g_array_copy((GArray *)siblings);
    g_array_sort_with_data(rising, compare_rows, &(Sorting){table, {(int)column, TRUE}});
    double total = 0, folded = 0, limit = -1;
    for (guint i = 0; i < rising->len; i++)
        total += fmax(figure_of(table, rising, i, column), 0);
    for (guint i = 0; i < rising->len; i++) {
        double cost = figure_of(table, rising, i, column);
        folded += cost;
        if (!(cost < NEGLIGIBLE * total && folded <= MOST_FOLDED * total))
            break;
        if (i + 1 == rising->len || figure_of(table, rising, i + 1, column) != cost)
            limit = cost;
    }
    return limit;
}

static double sum_column(const HrTable *table, const GArray *rows, guint column)
{
    double sum = NAN;
    for (guint i = 0;
         table->columns[column].flags & (HR_COLUMN_COST | HR_COLUMN_ADDS) && i < rows->len; i++) {
        double figure = figure_of(table, rows, i, column);
        sum = isnan(sum) ? figure : isnan(figure) ? sum : sum + figure;
    }
    return sum;
}

HrFold *hr_table_fold(const HrTable *table, GArray *siblings)
{
    int column = hr_table_cost_column(table);
    if (column < 0 || siblings->len <= LONGEST_UNFOLDED)
        return NULL;
    double limit = fold_limit(table, siblings, column);
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) folded = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < siblings->len; i++) {
        guint row = g_array_index(siblings, guint, i);
        double cost = figure_of(table, siblings, i, column);
        gboolean small = cost >= 0 && cost <= limit && !hr_table_info(table, row)->reasons;
        g_array_append_val(small ? folded : kept, row);
    }
    if (folded->len < FEWEST_FOLDED)
        return NULL;

    g_array_append_vals(g_array_set_size(siblings, 0), kept->data, kept->len);
    HrFold *fold = g_malloc(sizeof *fold + table->n_columns * sizeof(double));
    fold->rows = g_steal_pointer(&folded);
    for (guint i = 0; i < table->n_columns; i++)
        fold->sums[i] = sum_column(table, fold->rows, i);
    return fold;
}

void hr_fold_free(gpointer fold)
{
    g_array_unref(((HrFold *)fold)->rows);
    g_free(fold);
}
