/* A popover of check boxes that follows and sets the selected nodes or sockets. */
#include "app/widgets/filter-button.h"

#include "app/widgets/layout.h"

struct _HrFilterButton {
    GtkMenuButton parent;
    GtkLabel *label;
    GtkTreeView *list;
    GtkTreeSelection *rows;

    HrSession *session;
    HrFilter filter;
    gboolean marking; /* the rows are being set from the session */
};

G_DEFINE_TYPE(HrFilterButton, hr_filter_button, GTK_TYPE_MENU_BUTTON)

static GArray **set_in(HrFilterButton *self, HrSelection *selection)
{
    return self->filter == HR_FILTER_NODES ? &selection->nodes : &selection->sockets;
}

static const GArray *present_set(HrFilterButton *self)
{
    return *set_in(self, hr_session_query(self->session)->selection);
}

static guint count_choices(HrFilterButton *self)
{
    const HrRun *run = hr_session_query(self->session)->run;
    return self->filter == HR_FILTER_NODES ? run->input->n_nodes
                                           : hr_mapping_count_sockets(run->mapping);
}

static char *choice_name(HrFilterButton *self, guint number)
{
    const HrInput *input = hr_session_query(self->session)->run->input;
    if (self->filter == HR_FILTER_SOCKETS)
        return g_strdup_printf(_("Socket %u"), number);
    return g_strdup(number < input->n_nodes ? input->node_names[number] : "?");
}

static char *summary(HrFilterButton *self)
{
    const GArray *set = present_set(self);
    gboolean nodes = self->filter == HR_FILTER_NODES;
    if (!set)
        return g_strdup(nodes ? _("All nodes") : _("All sockets"));
    if (set->len == 1)
        return choice_name(self, g_array_index(set, guint, 0));
    return g_strdup_printf(nodes ? ngettext("%u node", "%u nodes", set->len)
                                 : ngettext("%u socket", "%u sockets", set->len),
                           set->len);
}

static void update(HrFilterButton *self)
{
    g_autofree char *text = summary(self);
    gtk_label_set_text(self->label, text);
    hr_widget_set_label(GTK_WIDGET(self), text);
    hr_widget_set_class(GTK_WIDGET(self), "narrowed", present_set(self) != NULL);
}

static void fill_list(HrFilterButton *self)
{
    g_autoptr(GtkListStore) store = gtk_list_store_new(1, G_TYPE_STRING);
    for (guint i = 0, n = count_choices(self); i < n; i++) {
        g_autofree char *name = choice_name(self, i);
        gtk_list_store_insert_with_values(store, NULL, -1, 0, name, -1);
    }
    gtk_tree_view_set_model(self->list, GTK_TREE_MODEL(store));
}

static void on_popover_shown(HrFilterButton *self)
{
    const GArray *set = present_set(self);
    self->marking = TRUE;
    if (!gtk_tree_view_get_model(self->list))
        fill_list(self);
    gtk_tree_selection_unselect_all(self->rows);
    for (guint i = 0; set && i < set->len; i++) {
        g_autoptr(GtkTreePath) row =
            gtk_tree_path_new_from_indices(g_array_index(set, guint, i), -1);
        gtk_tree_selection_select_path(self->rows, row);
    }
    self->marking = FALSE;
}

static void add_number(GtkTreeModel *model, GtkTreePath *row, GtkTreeIter *iter, gpointer set)
{
    g_array_append_vals(set, &(guint){gtk_tree_path_get_indices(row)[0]}, 1);
}

static void choose(HrFilterButton *self, GArray *set)
{
    g_autoptr(HrSelection) selection =
        hr_selection_copy(hr_session_query(self->session)->selection);
    g_clear_pointer(set_in(self, selection), g_array_unref);
    if (set && set->len > 0 && set->len < count_choices(self))
        *set_in(self, selection) = g_array_ref(set);
    hr_session_select(self->session, selection, self);
}

static void on_rows_changed(HrFilterButton *self)
{
    if (self->marking || !gtk_widget_get_mapped(GTK_WIDGET(self->list)))
        return;
    g_autoptr(GArray) set = g_array_new(FALSE, FALSE, sizeof(guint));
    gtk_tree_selection_selected_foreach(self->rows, add_number, set);
    choose(self, set);
}

static void on_all(HrFilterButton *self)
{
    choose(self, NULL);
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self), FALSE);
}

static void hr_filter_button_finalize(GObject *object)
{
    g_clear_object(&HR_FILTER_BUTTON(object)->session);
    G_OBJECT_CLASS(hr_filter_button_parent_class)->finalize(object);
}

static void hr_filter_button_class_init(HrFilterButtonClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = hr_filter_button_finalize;
    gtk_widget_class_set_template_from_resource(widget, HR_UI("filter-button"));
    gtk_widget_class_bind_template_child(widget, HrFilterButton, label);
    gtk_widget_class_bind_template_child(widget, HrFilterButton, list);
    gtk_widget_class_bind_template_child(widget, HrFilterButton, rows);
    gtk_widget_class_bind_template_callback(widget, on_popover_shown);
    gtk_widget_class_bind_template_callback(widget, on_rows_changed);
    gtk_widget_class_bind_template_callback(widget, on_all);
}

static void hr_filter_button_init(HrFilterButton *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void hr_filter_button_follow(HrFilterButton *button, HrSession *session, HrFilter filter)
{
    button->session = g_object_ref(session);
    button->filter = filter;
    gtk_widget_set_visible(GTK_WIDGET(button), count_choices(button) > 1);
    g_signal_connect_object(session, "changed", G_CALLBACK(update), button, G_CONNECT_SWAPPED);
    update(button);
}
