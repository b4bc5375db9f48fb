/* Builds the sidebar and its views, and handles the actions on the results. */
#include "app/results.h"

#include "app/theme.h"
#include "app/view.h"
#include "app/widgets/layout.h"
#include "app/widgets/toast.h"

struct _HrResults {
    GtkBox parent;
    GtkWidget *banner, *sidebar, *stack, *strip_box;
    HrSelectionBar *selection_bar;
    HrToast *toast;

    HrOpening *opening;
    HrSession *session;
    GSimpleActionGroup *actions;
};

G_DEFINE_TYPE(HrResults, hr_results, GTK_TYPE_BOX)

static void on_row_selected(HrResults *self, GtkListBoxRow *row)
{
    if (!row || gtk_widget_in_destruction(GTK_WIDGET(self)))
        return;
    const HrViewKind *kind = hr_views()[gtk_list_box_row_get_index(row)];
    hr_session_span_both_runs(self->session, kind == &hr_compare_view);
    GtkStack *stack = GTK_STACK(self->stack);
    if (!gtk_stack_get_child_by_name(stack, kind->name)) {
        GtkWidget *view = kind->create(self->session);
        gtk_widget_show(view);
        gtk_stack_add_named(stack, view, kind->name);
    }
    gtk_stack_set_visible_child_name(stack, kind->name);
}

/* The overlay would make room for the text at its narrowest, a tall column that swallows clicks. */
static gboolean place_toast(GtkWidget *overlay, GtkWidget *toast, GdkRectangle *place)
{
    int room = gtk_widget_get_allocated_width(overlay), least;
    gtk_widget_get_preferred_width(toast, &least, &place->width);
    place->width = MAX(MIN(place->width, room), least);
    gtk_widget_get_preferred_height_for_width(toast, place->width, NULL, &place->height);
    place->x = (room - place->width) / 2;
    place->y = gtk_widget_get_allocated_height(overlay) - place->height;
    return TRUE;
}

static void add_sidebar_row(HrResults *self, const HrViewKind *kind)
{
    g_autofree char *icon = g_strdup_printf("hr-%s-symbolic", kind->name);
    hr_sidebar_add(self->sidebar, gtk_image_new_from_icon_name(icon, GTK_ICON_SIZE_MENU),
                   _(kind->title));
}

void hr_results_show_view(HrResults *results, const char *name)
{
    const HrViewKind *wanted = hr_view_find(name);
    int index = 0;
    while (wanted && hr_views()[index] != wanted)
        index++;
    GtkListBox *sidebar = GTK_LIST_BOX(results->sidebar);
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(sidebar, index);
    if (gtk_widget_get_mapped(GTK_WIDGET(row)))
        gtk_widget_grab_focus(GTK_WIDGET(row));
    gtk_list_box_select_row(sidebar, row);
}

static void on_view(GSimpleAction *action, GVariant *name, gpointer self)
{
    hr_results_show_view(self, g_variant_get_string(name, NULL));
}

static void on_go_back(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    hr_session_go_back(hr_results_session(self));
}

static void on_clear(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    hr_session_select(hr_results_session(self), NULL, NULL);
    hr_session_view_selection(hr_results_session(self));
}

static void on_zoom_to_selection(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    hr_session_view_selection(hr_results_session(self));
}

static void on_stop_comparing(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    hr_session_set_second(hr_results_session(self), NULL);
}

static void enable(HrResults *self, const char *name, gboolean enabled)
{
    GAction *action = g_action_map_lookup_action(G_ACTION_MAP(self->actions), name);
    g_simple_action_set_enabled(G_SIMPLE_ACTION(action), enabled);
}

static void on_session_changed(HrResults *self)
{
    const HrQuery *query = hr_session_query(self->session);
    enable(self, "go-back", hr_session_can_go_back(self->session));
    enable(self, "clear", !hr_selection_is_all(query->selection));
    enable(self, "zoom-to-selection", !hr_selection_is_all(query->selection));
    enable(self, "stop-comparing", query->n_runs > 1);
    enable(self, "paraver", hr_plan_has_curves(self->opening->plan));
    gtk_widget_set_visible(self->banner, hr_query_is_synthetic(query));
}

static void hr_results_finalize(GObject *object)
{
    HrResults *self = HR_RESULTS(object);
    hr_opening_free(self->opening);
    g_object_unref(self->session);
    g_object_unref(self->actions);
    G_OBJECT_CLASS(hr_results_parent_class)->finalize(object);
}

static void hr_results_class_init(HrResultsClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = hr_results_finalize;
    g_type_ensure(HR_TYPE_SELECTION_BAR);
    g_type_ensure(HR_TYPE_TOAST);
    gtk_widget_class_set_template_from_resource(widget, HR_UI("results"));
    gtk_widget_class_bind_template_child(widget, HrResults, banner);
    gtk_widget_class_bind_template_child(widget, HrResults, sidebar);
    gtk_widget_class_bind_template_child(widget, HrResults, stack);
    gtk_widget_class_bind_template_child(widget, HrResults, strip_box);
    gtk_widget_class_bind_template_child(widget, HrResults, selection_bar);
    gtk_widget_class_bind_template_child(widget, HrResults, toast);
    gtk_widget_class_bind_template_callback(widget, on_row_selected);
    gtk_widget_class_bind_template_callback(widget, place_toast);
}

static void hr_results_init(HrResults *self)
{
    static const GActionEntry entries[] = {
        {"view", on_view, "s"},
        {"go-back", on_go_back},
        {"clear", on_clear},
        {"zoom-to-selection", on_zoom_to_selection},
        {"stop-comparing", on_stop_comparing},
    };
    gtk_widget_init_template(GTK_WIDGET(self));
    self->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                    self);
    hr_sharing_add_actions(self);
    for (const HrViewKind *const *kind = hr_views(); *kind; kind++)
        add_sidebar_row(self, *kind);
}

HrResults *hr_results_new(HrOpening *opening)
{
    HrResults *self = g_object_new(HR_TYPE_RESULTS, NULL);
    self->opening = opening;
    self->session = hr_session_new(opening->query);
    g_clear_pointer(&opening->query, hr_query_free);

    g_signal_connect_object(self->session, "changed", G_CALLBACK(on_session_changed), self,
                            G_CONNECT_SWAPPED);
    hr_theme_follow(GTK_WIDGET(self), self->session);
    on_session_changed(self);

    hr_toast_follow(self->toast, self->session);
    hr_selection_bar_follow(self->selection_bar, self->session);
    gtk_box_pack_start(GTK_BOX(self->strip_box), hr_plot_strip_new(self->session), TRUE, TRUE, 0);
    hr_results_show_view(self, opening->state.view);
    hr_session_set_time_view(self->session, opening->state.time);
    return self;
}

HrSession *hr_results_session(HrResults *results)
{
    return results->session;
}

GActionGroup *hr_results_actions(HrResults *results)
{
    return G_ACTION_GROUP(results->actions);
}

HrOpening *hr_results_snapshot(HrResults *results)
{
    HrOpening *snapshot = hr_opening_copy(results->opening);
    snapshot->query = hr_query_copy(hr_session_query(results->session));
    hr_query_set(snapshot->query, HR_OPTION_BOTH_RUNS, NULL, NULL);
    g_free(snapshot->state.view);
    snapshot->state = (HrViewState){
        g_strdup(gtk_stack_get_visible_child_name(GTK_STACK(results->stack))),
        hr_session_time_view(results->session),
    };
    return snapshot;
}

void hr_results_keep_result(HrResults *results, const HrOpening *snapshot)
{
    hr_opening_set_result(results->opening, snapshot->result, snapshot->result_views);
}
