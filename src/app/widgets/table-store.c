/* Lists a table's rows in a tree store, with folds for the small ones. */
#include "app/widgets/table-store.h"

/* A longer list would hold up the window. Sorting brings any row to the top. */
#define MAX_LISTED 1100

enum {
    STORE_ROW,
    STORE_UNLISTED,
    STORE_FOLD,
};

G_DEFINE_TYPE(HrTableStore, hr_table_store, GTK_TYPE_TREE_STORE)

HrLine hr_table_store_line(HrTableStore *store, GtkTreeIter *iter)
{
    HrLine line;
    gtk_tree_model_get(GTK_TREE_MODEL(store), iter, STORE_ROW, &line.row, STORE_UNLISTED,
                       &line.unlisted, STORE_FOLD, &line.fold, -1);
    return line;
}

char *hr_table_store_identity(HrTableStore *store, GtkTreeIter *iter)
{
    GString *identity = g_string_new(hr_table_store_line(store, iter).fold ? "fold" : "");
    for (GtkTreeIter at = *iter, parent;; at = parent) {
        guint row = hr_table_store_line(store, &at).row;
        g_autofree char *part = row == HR_NO_ROW ? NULL : hr_table_row_identity(store->table, row);
        g_string_append(identity, part ? part : "");
        if (!gtk_tree_model_iter_parent(GTK_TREE_MODEL(store), &parent, &at))
            return g_string_free(identity, FALSE);
    }
}

/* Lines go in at the front, because appending to a tree store walks the whole list. */
static void prepend_line(HrTableStore *store, GtkTreeIter *parent, HrLine line)
{
    GtkTreeIter iter;
    gtk_tree_store_insert_with_values(&store->parent, &iter, parent, 0, STORE_ROW, line.row,
                                      STORE_UNLISTED, line.unlisted, STORE_FOLD, line.fold, -1);
    if (line.fold || (line.row != HR_NO_ROW && hr_table_has_children(store->table, line.row))) {
        prepend_line(store, &iter, (HrLine){HR_NO_ROW});
        store->nests = TRUE;
    }
}

static void prepend_rows(HrTableStore *store, GtkTreeIter *parent, const GArray *rows)
{
    if (rows->len > MAX_LISTED)
        prepend_line(store, parent, (HrLine){HR_NO_ROW, rows->len - MAX_LISTED});
    for (guint i = MIN(rows->len, MAX_LISTED); i-- > 0;)
        prepend_line(store, parent, (HrLine){g_array_index(rows, guint, i)});
}

static void add_siblings(HrTableStore *store, GtkTreeIter *parent, guint first)
{
    gboolean searching = store->order.matches != NULL;
    g_autoptr(GArray) rows = hr_table_siblings(store->table, first, store->order);
    HrFold *fold = searching ? NULL : hr_table_fold(store->table, rows);
    if (fold)
        g_ptr_array_add(store->folds, fold);
    if (fold || (searching && rows->len == 0))
        prepend_line(store, parent, (HrLine){HR_NO_ROW, .fold = fold});
    prepend_rows(store, parent, rows);
}

void hr_table_store_open(HrTableStore *store, GtkTreeIter *iter)
{
    GtkTreeIter child;
    if (!gtk_tree_model_iter_children(GTK_TREE_MODEL(store), &child, iter))
        return;
    HrLine line = hr_table_store_line(store, iter), first = hr_table_store_line(store, &child);
    if (first.row != HR_NO_ROW || first.fold)
        return;
    if (line.fold)
        prepend_rows(store, iter, line.fold->rows);
    else
        add_siblings(store, iter, line.row + 1);
    gtk_tree_store_remove(&store->parent, &child);
}

static double highest_cost(const HrTable *table)
{
    int column = hr_table_cost_column(table);
    double highest = 0;
    for (gsize row = 0; column >= 0 && row < table->n_rows; row++)
        highest = fmax(highest, hr_table_number(table, row, table->columns[column].name));
    return highest;
}

static void hr_table_store_finalize(GObject *object)
{
    HrTableStore *self = HR_TABLE_STORE(object);
    g_ptr_array_unref(self->folds);
    g_free(self->order.matches);
    G_OBJECT_CLASS(hr_table_store_parent_class)->finalize(object);
}

static void hr_table_store_class_init(HrTableStoreClass *class)
{
    G_OBJECT_CLASS(class)->finalize = hr_table_store_finalize;
}

static void hr_table_store_init(HrTableStore *self)
{
    GType types[] = {
        [STORE_ROW] = G_TYPE_UINT, [STORE_UNLISTED] = G_TYPE_UINT, [STORE_FOLD] = G_TYPE_POINTER};
    gtk_tree_store_set_column_types(&self->parent, G_N_ELEMENTS(types), types);
    self->folds = g_ptr_array_new_with_free_func(hr_fold_free);
}

HrTableStore *hr_table_store_new(const HrTable *table, HrRowOrder order, const char *search)
{
    HrTableStore *store = g_object_new(HR_TYPE_TABLE_STORE, NULL);
    store->table = table;
    store->order = order;
    store->order.matches = search ? hr_table_search(table, search) : NULL;
    store->highest_cost = highest_cost(table);
    add_siblings(store, NULL, 0);
    return store;
}
