/* Builds the sidebar and its views, and handles the actions on the results. */
#include "app/results.h"

#include "analysis/code/sources.h"
#include "app/inquiry.h"
#include "app/source-pane.h"
#include "app/theme.h"
#include "app/view.h"
#include "app/widgets/layout.h"
#include "app/widgets/reveal.h"
#include "app/widgets/toast.h"

#define MOUSE_BACK_BUTTON 8
#define WORST_MOMENTS "worst-moments"

/* Of the room beside the sidebar, what a view keeps while the source is open. */
#define VIEW_SHARE 0.57

struct _HrResults {
    GtkBox parent;
    GtkWidget *banner, *sidebar, *stack, *paned, *view_scroller, *strip_box;
    GtkWidget *source; /* NULL until a line is opened */
    GtkGesture *back_button;
    HrSelectionBar *selection_bar;
    HrToast *toast;

    HrOpening *opening;
    HrSession *session;
    GSimpleActionGroup *actions;
    GCancellable *seeking;
};

G_DEFINE_TYPE(HrResults, hr_results, GTK_TYPE_BOX)

static void on_row_selected(HrResults *self, GtkListBoxRow *row)
{
    if (row && !gtk_widget_in_destruction(GTK_WIDGET(self)))
        hr_results_show_view(self, hr_views()[gtk_list_box_row_get_index(row)]->name);
}

static void show_view(HrResults *self, const HrSpot *spot)
{
    int index = 0;
    while (hr_views()[index] != hr_view_find(spot->view))
        index++;
    const HrViewKind *kind = hr_views()[index];
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(GTK_LIST_BOX(self->sidebar), index);
    if (gtk_widget_get_mapped(GTK_WIDGET(row)) && !gtk_list_box_row_is_selected(row))
        gtk_widget_grab_focus(GTK_WIDGET(row));
    gtk_list_box_select_row(GTK_LIST_BOX(self->sidebar), row);

    hr_session_span_both_runs(self->session, kind == &hr_compare_view);
    GtkStack *stack = GTK_STACK(self->stack);
    if (!gtk_stack_get_child_by_name(stack, kind->name)) {
        GtkWidget *view = kind->create(self->session);
        gtk_widget_show(view);
        gtk_stack_add_named(stack, view, kind->name);
    }
    hr_reveal_panel(gtk_stack_get_child_by_name(stack, kind->name), spot->panel);
    gtk_stack_set_visible_child_name(stack, kind->name);
}

static void show_source(HrResults *self, const HrSpot *spot)
{
    if (spot->file && !self->source) {
        self->source = hr_source_pane_new(self->session);
        gtk_paned_pack2(GTK_PANED(self->paned), self->source, TRUE, FALSE);
        gtk_paned_set_position(GTK_PANED(self->paned),
                               VIEW_SHARE * gtk_widget_get_allocated_width(self->paned));
    }
    if (self->source)
        hr_source_pane_show(self->source, spot);
    /* A wide view and the source together must not push the window off the screen. */
    gtk_scrolled_window_set_policy(GTK_SCROLLED_WINDOW(self->view_scroller),
                                   spot->file ? GTK_POLICY_AUTOMATIC : GTK_POLICY_NEVER,
                                   GTK_POLICY_NEVER);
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
    const HrViewKind *kind = hr_view_find(name) ? hr_view_find(name) : hr_views()[0];
    if (g_strcmp0(kind->name, hr_session_spot(results->session)->view) != 0)
        hr_session_go(results->session, (HrSpot){kind->name}, NULL);
}

static void enable(HrResults *self, const char *name, gboolean enabled)
{
    GAction *action = g_action_map_lookup_action(G_ACTION_MAP(self->actions), name);
    g_simple_action_set_enabled(G_SIMPLE_ACTION(action), enabled);
}

/* What each view lacks, or NULL. Whether a run has memory traffic is known only once its series
 * are, so a job finds out. */
static gpointer find_lacks(HrInquiry *inquiry, GError **error)
{
    GPtrArray *lacks = g_ptr_array_new_with_free_func(g_free);
    for (const HrViewKind *const *kind = hr_views(); *kind; kind++) {
        g_autoptr(GError) lack = NULL;
        gboolean fed = hr_view_require(*kind, inquiry->query, &lack);
        g_ptr_array_add(lacks, fed ? NULL : g_strdup(lack->message));
    }
    return lacks;
}

static void dim_unfed_views(gpointer self, const HrInquiry *inquiry, const GError *error)
{
    const GPtrArray *lacks = inquiry->answer;
    enable(self, "worst-moment",
           hr_query_require(inquiry->query, hr_table_kind_find(WORST_MOMENTS, NULL)->needs, NULL));
    for (guint i = 0; i < lacks->len; i++) {
        GtkWidget *row =
            GTK_WIDGET(gtk_list_box_get_row_at_index(GTK_LIST_BOX(HR_RESULTS(self)->sidebar), i));
        hr_widget_set_class(row, "unfed", lacks->pdata[i] != NULL);
        gtk_widget_set_tooltip_text(row, lacks->pdata[i]);
    }
}

static gpointer find_worst_moments(HrInquiry *inquiry, GError **error)
{
    g_autoptr(HrSelection) everything = hr_selection_new();
    hr_query_select(inquiry->query, everything);
    return hr_query_table(inquiry->query, WORST_MOMENTS, error);
}

static void go_to_worst_moment(gpointer self, const HrInquiry *inquiry, const GError *error)
{
    const HrTable *moments = inquiry->answer;
    HrSession *session = hr_results_session(self);
    if (error || moments->n_rows == 0) {
        hr_session_tell(session, "%s",
                        error ? error->message : _("No memory traffic was measured in this run."));
        return;
    }
    g_autoptr(HrSelection) moment =
        hr_table_kind_find(WORST_MOMENTS, NULL)->select(inquiry->query, moments, 0);
    const HrRowInfo *info = hr_table_info(moments, 0);
    gboolean has_code = hr_view_require(&hr_code_view, inquiry->query, NULL);
    hr_session_go(session, (HrSpot){has_code ? "code" : "timeline", NULL, info->file, info->line},
                  moment);
}

static void on_worst_moment(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    static const HrInquiryKind kind = {find_worst_moments, go_to_worst_moment,
                                       (GDestroyNotify)hr_table_free};
    hr_inquiry_start(&kind, self, hr_session_query(hr_results_session(self)), NULL,
                     hr_job_renew(&HR_RESULTS(self)->seeking));
}

static void on_view(GSimpleAction *action, GVariant *name, gpointer self)
{
    hr_results_show_view(self, g_variant_get_string(name, NULL));
}

static void on_go_back(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    hr_session_go_back(hr_results_session(self));
}

static void on_back_button(HrResults *self)
{
    gtk_gesture_set_state(self->back_button, GTK_EVENT_SEQUENCE_CLAIMED);
    hr_session_go_back(self->session);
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

static void on_session_changed(HrResults *self, HrChange what)
{
    if (what & HR_CHANGE_VIEW)
        show_view(self, hr_session_spot(self->session));
    if (what & HR_CHANGE_SOURCE)
        show_source(self, hr_session_spot(self->session));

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
    g_clear_object(&self->seeking);
    G_OBJECT_CLASS(hr_results_parent_class)->finalize(object);
}

static void hr_results_destroy(GtkWidget *widget)
{
    g_clear_object(&HR_RESULTS(widget)->back_button);
    GTK_WIDGET_CLASS(hr_results_parent_class)->destroy(widget);
}

static void hr_results_class_init(HrResultsClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = hr_results_finalize;
    widget->destroy = hr_results_destroy;
    g_type_ensure(HR_TYPE_SELECTION_BAR);
    g_type_ensure(HR_TYPE_TOAST);
    gtk_widget_class_set_template_from_resource(widget, HR_UI("results"));
    gtk_widget_class_bind_template_child(widget, HrResults, banner);
    gtk_widget_class_bind_template_child(widget, HrResults, sidebar);
    gtk_widget_class_bind_template_child(widget, HrResults, stack);
    gtk_widget_class_bind_template_child(widget, HrResults, paned);
    gtk_widget_class_bind_template_child(widget, HrResults, view_scroller);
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
        {"worst-moment", on_worst_moment},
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

    self->back_button =
        g_object_new(GTK_TYPE_GESTURE_MULTI_PRESS, "widget", self, "button", MOUSE_BACK_BUTTON,
                     "propagation-phase", GTK_PHASE_CAPTURE, NULL);
    g_signal_connect_swapped(self->back_button, "pressed", G_CALLBACK(on_back_button), self);
}

HrResults *hr_results_new(HrOpening *opening)
{
    static const HrInquiryKind survey = {find_lacks, dim_unfed_views,
                                         (GDestroyNotify)g_ptr_array_unref};
    HrResults *self = g_object_new(HR_TYPE_RESULTS, NULL);
    self->opening = opening;
    self->session = hr_session_new(opening->query);
    g_clear_pointer(&opening->query, hr_query_free);
    hr_source_recall_folder(self->session);

    g_signal_connect_object(self->session, "changed", G_CALLBACK(on_session_changed), self,
                            G_CONNECT_SWAPPED);
    hr_theme_follow(GTK_WIDGET(self), self->session);

    hr_toast_follow(self->toast, self->session);
    hr_selection_bar_follow(self->selection_bar, self->session);
    gtk_box_pack_start(GTK_BOX(self->strip_box), hr_plot_strip_new(self->session), TRUE, TRUE, 0);
    hr_results_show_view(self, opening->state.view);
    hr_session_set_time_view(self->session, opening->state.time);
    hr_inquiry_start(&survey, self, hr_session_query(self->session), NULL, NULL);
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
    hr_query_set(snapshot->query, HR_OPTION_LAST_SOURCES, NULL, NULL);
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
