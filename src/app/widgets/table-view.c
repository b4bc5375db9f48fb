/* Shows a table's store in a tree view, and answers the user: opening, picking, sorting and
 * copying. */
#include "app/widgets/table-view.h"

#include "app/widgets/layout.h"
#include "app/widgets/table-cells.h"
#include "app/widgets/table-columns.h"
#include "app/widgets/table-copy.h"

#define OPEN_ALL_BELOW 16
#define MOST_OPENED_BY_SEARCH 200

struct _HrTableView {
    GtkTreeView parent;

    const HrStyle *style;
    const HrTable *table;
    char *layout; /* the names and headings of the columns on show */
    HrRowOrder order;
    GHashTable *open; /* the identities of open groups */
    char *picked;
    char *search; /* or NULL */
    guint opened_by_search;
    GtkWidget *menu;
    guint menu_row; /* that it was opened on */
    gboolean filling;
};

G_DEFINE_TYPE(HrTableView, hr_table_view, GTK_TYPE_TREE_VIEW)

static guint picked_signal, dropped_signal, opened_signal;

static HrTableStore *store_of(HrTableView *self)
{
    return HR_TABLE_STORE(gtk_tree_view_get_model(GTK_TREE_VIEW(self)));
}

static guint row_at(HrTableView *self, GtkTreeIter *iter)
{
    return hr_table_store_line(store_of(self), iter).row;
}

static gboolean opens_unasked(HrTableView *self, guint row)
{
    const guint8 *matches = store_of(self)->order.matches;
    return row != HR_NO_ROW && (self->table->n_rows < OPEN_ALL_BELOW ||
                                (matches && matches[row] & HR_ROW_LEADS &&
                                 self->opened_by_search++ < MOST_OPENED_BY_SEARCH));
}

/* Opens the groups that were open, and marks the row that was picked. */
static void restore_rows(HrTableView *self, GtkTreeIter *parent)
{
    GtkTreeView *view = GTK_TREE_VIEW(self);
    GtkTreeModel *model = gtk_tree_view_get_model(view);
    GtkTreeIter iter;
    for (gboolean more = gtk_tree_model_iter_children(model, &iter, parent); more;
         more = gtk_tree_model_iter_next(model, &iter)) {
        guint row = row_at(self, &iter);
        g_autofree char *identity = hr_table_store_identity(store_of(self), &iter);
        gboolean picked = row != HR_NO_ROW && g_strcmp0(identity, self->picked) == 0;
        gboolean open = opens_unasked(self, row) || g_hash_table_contains(self->open, identity);
        g_autoptr(GtkTreePath) path = picked || open ? gtk_tree_model_get_path(model, &iter) : NULL;
        if (picked)
            gtk_tree_view_set_cursor(view, path, NULL, FALSE);
        if (open) {
            gtk_tree_view_expand_row(view, path, FALSE);
            restore_rows(self, &iter);
        }
    }
}

static void fill(HrTableView *self)
{
    GtkTreeView *view = GTK_TREE_VIEW(self);
    self->filling = TRUE;
    self->opened_by_search = 0;
    g_autoptr(HrTableStore) store = hr_table_store_new(self->table, self->order, self->search);
    gtk_tree_view_set_model(view, GTK_TREE_MODEL(store));
    gtk_tree_view_set_show_expanders(view, store->nests);
    restore_rows(self, NULL);
    self->filling = FALSE;
}

static gboolean hr_table_view_test_expand_row(GtkTreeView *view, GtkTreeIter *iter,
                                              GtkTreePath *path)
{
    HrTableView *self = HR_TABLE_VIEW(view);
    hr_table_store_open(store_of(self), iter);
    if (!self->filling)
        g_hash_table_add(self->open, hr_table_store_identity(store_of(self), iter));
    return FALSE;
}

static void hr_table_view_row_collapsed(GtkTreeView *view, GtkTreeIter *iter, GtkTreePath *path)
{
    HrTableView *self = HR_TABLE_VIEW(view);
    g_autofree char *identity = hr_table_store_identity(store_of(self), iter);
    g_hash_table_remove(self->open, identity);
}

static void hr_table_view_row_activated(GtkTreeView *view, GtkTreePath *path,
                                        GtkTreeViewColumn *column)
{
    HrTableView *self = HR_TABLE_VIEW(view);
    GtkTreeIter iter;
    gtk_tree_model_get_iter(gtk_tree_view_get_model(view), &iter, path);
    guint row = row_at(self, &iter);
    if (row != HR_NO_ROW && hr_table_info(self->table, row)->file)
        g_signal_emit(self, opened_signal, 0, row);
    else if (!gtk_tree_view_collapse_row(view, path))
        gtk_tree_view_expand_row(view, path, FALSE);
}

static void on_selection_changed(GtkTreeSelection *selection, HrTableView *self)
{
    if (self->filling)
        return;
    GtkTreeIter iter;
    guint row =
        gtk_tree_selection_get_selected(selection, NULL, &iter) ? row_at(self, &iter) : HR_NO_ROW;
    g_autofree char *before = self->picked;
    self->picked = row == HR_NO_ROW ? NULL : hr_table_store_identity(store_of(self), &iter);
    if (self->picked)
        g_signal_emit(self, picked_signal, 0, row);
    else if (before)
        g_signal_emit(self, dropped_signal, 0);
}

/* GTK would select the first row, and so change every other view, just for getting the focus. */
static void hr_table_view_grab_focus(GtkWidget *widget)
{
    HrTableView *self = HR_TABLE_VIEW(widget);
    gboolean was_filling = self->filling;
    self->filling = TRUE;
    GTK_WIDGET_CLASS(hr_table_view_parent_class)->grab_focus(widget);
    if (!self->picked)
        hr_table_view_unpick(self);
    self->filling = was_filling;
}

static gboolean hr_table_view_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                                            GtkTooltip *tooltip)
{
    GtkTreeView *view = GTK_TREE_VIEW(widget);
    g_autoptr(GtkTreePath) path = NULL;
    GtkTreeViewColumn *column = NULL;
    GtkTreeIter iter;
    if (!gtk_tree_view_get_tooltip_context(view, &x, &y, keyboard, NULL, &path, &iter))
        return FALSE;
    if (keyboard)
        gtk_tree_view_get_cursor(view, NULL, &column);
    else
        gtk_tree_view_get_path_at_pos(view, x, y, NULL, &column, NULL, NULL);
    if (!column || hr_column_number(column) < 0)
        return FALSE;

    g_autofree char *text = hr_cell_tooltip(store_of(HR_TABLE_VIEW(widget)), &iter, column);
    gtk_tooltip_set_text(tooltip, text);
    gtk_tree_view_set_tooltip_cell(view, tooltip, path, column, NULL);
    return text != NULL;
}

/* The first click puts the largest figures or the first names on top, the second reverses that,
 * and the third returns to the table's own order. */
static void on_heading_clicked(GtkTreeViewColumn *clicked, HrTableView *self)
{
    int number = hr_column_number(clicked);
    gboolean natural = self->table->columns[number].type == HR_COLUMN_TEXT;
    if (self->order.column != number)
        self->order = (HrRowOrder){number, natural};
    else if (self->order.rising == natural)
        self->order.rising = !natural;
    else
        self->order.column = HR_UNSORTED;

    g_autoptr(GList) columns = gtk_tree_view_get_columns(GTK_TREE_VIEW(self));
    for (GList *item = columns; item; item = item->next)
        gtk_tree_view_column_set_sort_indicator(item->data, item->data == clicked &&
                                                                self->order.column != HR_UNSORTED);
    gtk_tree_view_column_set_sort_order(clicked, self->order.rising ? GTK_SORT_ASCENDING
                                                                    : GTK_SORT_DESCENDING);
    fill(self);
}

static char *layout_of(const HrTable *table)
{
    GString *layout = g_string_new(NULL);
    for (guint i = 0; i < table->n_columns; i++)
        g_string_append_printf(layout, "%s/%s/%u ", table->columns[i].name, table->columns[i].title,
                               table->columns[i].flags);
    return g_string_free(layout, FALSE);
}

static void replace_columns(HrTableView *self)
{
    GtkTreeView *view = GTK_TREE_VIEW(self);
    while (gtk_tree_view_get_n_columns(view) > 0)
        gtk_tree_view_remove_column(view, gtk_tree_view_get_column(view, 0));
    for (guint i = 0; i < self->table->n_columns; i++)
        if (!(self->table->columns[i].flags & HR_COLUMN_DETAIL))
            g_signal_connect(
                hr_columns_add(view, self->table, i, hr_cell_describe, (gpointer)self->style),
                "clicked", G_CALLBACK(on_heading_clicked), self);
    gtk_tree_view_append_column(view, gtk_tree_view_column_new());
    self->order.column = HR_UNSORTED;
}

void hr_table_view_show(HrTableView *view, const HrTable *table, const char *const *first)
{
    g_autoptr(GtkTreePath) top = NULL;
    gtk_tree_view_get_visible_range(GTK_TREE_VIEW(view), &top, NULL);
    view->filling = TRUE;
    gtk_tree_view_set_model(GTK_TREE_VIEW(view), NULL);
    gtk_tree_view_set_fixed_height_mode(GTK_TREE_VIEW(view), FALSE);
    view->table = table;
    if (view->menu)
        gtk_menu_popdown(GTK_MENU(view->menu));

    g_autofree char *before = view->layout;
    view->layout = layout_of(table);
    if (g_strcmp0(before, view->layout) != 0)
        replace_columns(view);

    fill(view);
    hr_columns_arrange(GTK_TREE_VIEW(view), table, first);

    GtkTreeIter iter;
    if (top && gtk_tree_model_get_iter(gtk_tree_view_get_model(GTK_TREE_VIEW(view)), &iter, top))
        gtk_tree_view_scroll_to_cell(GTK_TREE_VIEW(view), top, NULL, TRUE, 0, 0);
}

void hr_table_view_unpick(HrTableView *view)
{
    g_clear_pointer(&view->picked, g_free);
    gtk_tree_selection_unselect_all(gtk_tree_view_get_selection(GTK_TREE_VIEW(view)));
}

static gboolean has_cell(const HrTable *table, guint row, const char *text)
{
    for (guint i = 0; row != HR_NO_ROW && i < table->n_columns; i++)
        if (table->columns[i].type == HR_COLUMN_TEXT &&
            g_strcmp0(hr_table_cell(table, row, i).text, text) == 0)
            return TRUE;
    return FALSE;
}

int hr_table_view_mark(HrTableView *view, const char *text)
{
    GtkTreeModel *model = gtk_tree_view_get_model(GTK_TREE_VIEW(view));
    if (view->picked || !model)
        return -1;
    hr_table_view_unpick(view);
    GtkTreeIter iter;
    gboolean found = text && gtk_tree_model_get_iter_first(model, &iter);
    while (found && !has_cell(view->table, row_at(view, &iter), text))
        found = gtk_tree_model_iter_next(model, &iter);
    if (!found)
        return -1;
    g_autoptr(GtkTreePath) path = gtk_tree_model_get_path(model, &iter);
    view->filling = TRUE;
    gtk_tree_view_set_cursor(GTK_TREE_VIEW(view), path, NULL, FALSE);
    view->filling = FALSE;
    return (int)row_at(view, &iter);
}

void hr_table_view_search(HrTableView *view, const char *text)
{
    g_free(view->search);
    view->search = *text ? g_strdup(text) : NULL;
    if (view->table)
        fill(view);
}

/* One row, or with HR_NO_ROW all. */
static void copy_rows(HrTableView *self, guint row)
{
    if (!self->table)
        return;
    g_autoptr(GList) shown = gtk_tree_view_get_columns(GTK_TREE_VIEW(self));
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(guint));
    for (GList *item = shown; item; item = item->next)
        if (hr_column_number(item->data) >= 0)
            g_array_append_vals(columns, &(guint){hr_column_number(item->data)}, 1);

    g_autofree char *text = row == HR_NO_ROW
                                ? hr_table_copy_all(self->table, columns, store_of(self)->order)
                                : hr_table_copy_row(self->table, columns, row);
    gtk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self), GDK_SELECTION_CLIPBOARD),
                           text, -1);
}

void hr_table_view_copy(HrTableView *view)
{
    copy_rows(view, HR_NO_ROW);
}

static guint picked_row(HrTableView *self)
{
    GtkTreeSelection *selection = gtk_tree_view_get_selection(GTK_TREE_VIEW(self));
    GtkTreeIter iter;
    return gtk_tree_selection_get_selected(selection, NULL, &iter) ? row_at(self, &iter)
                                                                   : HR_NO_ROW;
}

static gboolean hr_table_view_key_press(GtkWidget *widget, GdkEventKey *event)
{
    if (gdk_keyval_to_lower(event->keyval) != GDK_KEY_c || !(event->state & GDK_CONTROL_MASK))
        return GTK_WIDGET_CLASS(hr_table_view_parent_class)->key_press_event(widget, event);
    copy_rows(HR_TABLE_VIEW(widget), picked_row(HR_TABLE_VIEW(widget)));
    return GDK_EVENT_STOP;
}

static void copy_menu_row(HrTableView *self)
{
    copy_rows(self, self->menu_row);
}

static void add_menu_item(HrTableView *self, const char *label, GCallback callback)
{
    GtkWidget *item = g_object_new(GTK_TYPE_MENU_ITEM, "visible", TRUE, "label", label, NULL);
    g_signal_connect_swapped(item, "activate", callback, self);
    gtk_container_add(GTK_CONTAINER(self->menu), item);
}

/* The menu does not pick the row, which would change every other view. */
static gboolean hr_table_view_button_press(GtkWidget *widget, GdkEventButton *event)
{
    HrTableView *self = HR_TABLE_VIEW(widget);
    GtkTreeView *view = GTK_TREE_VIEW(widget);
    if (!gdk_event_triggers_context_menu((GdkEvent *)event)) {
        /* A click on the marked row would change nothing, and so not pick it. */
        hr_table_view_mark(self, NULL);
        return GTK_WIDGET_CLASS(hr_table_view_parent_class)->button_press_event(widget, event);
    }

    g_autoptr(GtkTreePath) path = NULL;
    GtkTreeIter iter;
    gboolean on_row = gtk_tree_view_get_path_at_pos(view, (int)event->x, (int)event->y, &path, NULL,
                                                    NULL, NULL) &&
                      gtk_tree_model_get_iter(gtk_tree_view_get_model(view), &iter, path);
    self->menu_row = on_row ? row_at(self, &iter) : HR_NO_ROW;
    g_clear_pointer(&self->menu, gtk_widget_destroy);
    self->menu = gtk_menu_new();
    gtk_menu_attach_to_widget(GTK_MENU(self->menu), widget, NULL);
    if (self->menu_row != HR_NO_ROW)
        add_menu_item(self, _("Copy Row"), G_CALLBACK(copy_menu_row));
    add_menu_item(self, _("Copy Table"), G_CALLBACK(hr_table_view_copy));
    gtk_menu_popup_at_pointer(GTK_MENU(self->menu), (GdkEvent *)event);
    return GDK_EVENT_STOP;
}

static void hr_table_view_size_allocate(GtkWidget *widget, GtkAllocation *room)
{
    hr_columns_fit(GTK_TREE_VIEW(widget), room->width);
    GTK_WIDGET_CLASS(hr_table_view_parent_class)->size_allocate(widget, room);
}

static void hr_table_view_destroy(GtkWidget *widget)
{
    HR_TABLE_VIEW(widget)->filling = TRUE;
    g_clear_pointer(&HR_TABLE_VIEW(widget)->menu, gtk_widget_destroy);
    GTK_WIDGET_CLASS(hr_table_view_parent_class)->destroy(widget);
}

static void hr_table_view_finalize(GObject *object)
{
    HrTableView *self = HR_TABLE_VIEW(object);
    g_hash_table_unref(self->open);
    g_free(self->search);
    g_free(self->layout);
    g_free(self->picked);
    G_OBJECT_CLASS(hr_table_view_parent_class)->finalize(object);
}

static void hr_table_view_class_init(HrTableViewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = hr_table_view_finalize;
    GTK_WIDGET_CLASS(class)->destroy = hr_table_view_destroy;
    GTK_WIDGET_CLASS(class)->key_press_event = hr_table_view_key_press;
    GTK_WIDGET_CLASS(class)->button_press_event = hr_table_view_button_press;
    GTK_WIDGET_CLASS(class)->size_allocate = hr_table_view_size_allocate;
    GTK_WIDGET_CLASS(class)->grab_focus = hr_table_view_grab_focus;
    GTK_WIDGET_CLASS(class)->query_tooltip = hr_table_view_query_tooltip;
    GTK_TREE_VIEW_CLASS(class)->test_expand_row = hr_table_view_test_expand_row;
    GTK_TREE_VIEW_CLASS(class)->row_collapsed = hr_table_view_row_collapsed;
    GTK_TREE_VIEW_CLASS(class)->row_activated = hr_table_view_row_activated;
    picked_signal = g_signal_new("picked", HR_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
    dropped_signal = g_signal_new("dropped", HR_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
    opened_signal = g_signal_new("opened", HR_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void hr_table_view_init(HrTableView *self)
{
    self->open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    hr_widget_add_class(GTK_WIDGET(self), "figures");
    g_signal_connect(gtk_tree_view_get_selection(GTK_TREE_VIEW(self)), "changed",
                     G_CALLBACK(on_selection_changed), self);
}

GtkWidget *hr_table_view_new(const HrStyle *style)
{
    HrTableView *view = g_object_new(HR_TYPE_TABLE_VIEW, "visible", TRUE, "has-tooltip", TRUE,
                                     "enable-search", FALSE, NULL);
    view->style = style;
    return GTK_WIDGET(view);
}
