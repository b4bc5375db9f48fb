/* Shows paths in a tree view, and signals the one that is chosen. */
#include "app/widgets/path-list.h"

struct _HrPathList {
    GtkTreeView parent;
};

G_DEFINE_TYPE(HrPathList, hr_path_list, GTK_TYPE_TREE_VIEW)

static guint chosen_signal;

static void describe(GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
                     GtkTreeIter *iter, gpointer data)
{
    g_autofree char *path = NULL;
    gtk_tree_model_get(model, iter, 0, &path, -1);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *folder = g_filename_display_name(parent);
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *markup = g_markup_printf_escaped(
        "<b>%s</b>\n<span size='small' alpha='65%%'>%s</span>", name, folder);
    g_object_set(cell, "markup", markup, NULL);
}

static void hr_path_list_row_activated(GtkTreeView *view, GtkTreePath *row,
                                       GtkTreeViewColumn *column)
{
    GtkTreeModel *model = gtk_tree_view_get_model(view);
    GtkTreeIter iter;
    g_autofree char *path = NULL;
    gtk_tree_model_get_iter(model, &iter, row);
    gtk_tree_model_get(model, &iter, 0, &path, -1);
    g_signal_emit(view, chosen_signal, 0, path);
}

static void hr_path_list_class_init(HrPathListClass *class)
{
    GTK_TREE_VIEW_CLASS(class)->row_activated = hr_path_list_row_activated;
    chosen_signal = g_signal_new("chosen", HR_TYPE_PATH_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void hr_path_list_init(HrPathList *self)
{
    GtkCellRenderer *cell = g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "ellipsize",
                                         PANGO_ELLIPSIZE_MIDDLE, "xpad", 12, "ypad", 5, NULL);
    gtk_tree_view_insert_column_with_data_func(GTK_TREE_VIEW(self), 0, NULL, cell, describe, NULL,
                                               NULL);
    g_object_set(self, "visible", TRUE, "headers-visible", FALSE, "activate-on-single-click", TRUE,
                 "enable-search", FALSE, "enable-grid-lines", GTK_TREE_VIEW_GRID_LINES_HORIZONTAL,
                 NULL);
}

void hr_path_list_show(HrPathList *list, const GPtrArray *paths)
{
    g_autoptr(GtkListStore) store = gtk_list_store_new(1, G_TYPE_STRING);
    for (guint i = 0; i < paths->len; i++)
        gtk_list_store_insert_with_values(store, NULL, -1, 0, paths->pdata[i], -1);
    gtk_tree_view_set_model(GTK_TREE_VIEW(list), GTK_TREE_MODEL(store));
}
