/* Rebuilds a panel in a job when the session changes, and shows its result or its error. */
#include "app/widgets/panel.h"

#include "app/job.h"
#include "app/widgets/layout.h"
#include "app/widgets/wording.h"

/* Quicker results come without a flash of the spinner. */
#define SPINNER_DELAY_MS 200

typedef struct {
    GtkWidget *header, *title, *spinner, *controls, *export_button, *stack;
    GtkWidget *notice_button, *first_notice, *more_notices, *notices;
    HrMessage *message;
    GtkWidget *body;
    GtkWidget *anchor;

    HrSession *session;
    char *name;
    gboolean own_title;
    GHashTable *options;
    gconstpointer viewer; /* the widget whose selection it shows: mostly itself */

    gboolean stale;
    GCancellable *building; /* NULL while idle */
    guint spinner_source;
} HrPanelPrivate;

typedef struct {
    const HrPanelClass *class;
    HrQuery *query;
    char *name;
    gpointer result;
} Build;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(HrPanel, hr_panel, GTK_TYPE_BOX)

#define PRIVATE(panel) ((HrPanelPrivate *)hr_panel_get_instance_private(HR_PANEL(panel)))

static guint built_signal;

static void refresh(HrPanel *self);

static gboolean build_work(gpointer data, HrProgress *progress, GError **error)
{
    Build *build = data;
    g_set_object(&build->query->cancellable, progress->cancellable);
    build->result = build->class->build(build->query, build->name, error);
    return build->result != NULL;
}

static void build_free(gpointer data)
{
    Build *build = data;
    if (build->result)
        build->class->free(build->result);
    hr_query_free(build->query);
    g_free(build->name);
    g_free(build);
}

static gboolean start_spinner(gpointer panel)
{
    PRIVATE(panel)->spinner_source = 0;
    gtk_spinner_start(GTK_SPINNER(PRIVATE(panel)->spinner));
    return G_SOURCE_REMOVE;
}

static void build_done(gpointer panel, gpointer data, const GError *error)
{
    HrPanelPrivate *priv = PRIVATE(panel);
    Build *build = data;

    /* A cancelled build may have stopped half-way, so it is never shown. */
    gboolean cancelled = g_cancellable_is_cancelled(priv->building);
    g_clear_object(&priv->building);
    g_clear_handle_id(&priv->spinner_source, g_source_remove);
    if (!cancelled) {
        gtk_spinner_stop(GTK_SPINNER(priv->spinner));
        if (error) {
            hr_message_set(priv->message, NULL, error->message);
            hr_panel_describe(panel, NULL, NULL);
        } else {
            build->class->show(panel, g_steal_pointer(&build->result));
        }
        gtk_stack_set_visible_child(GTK_STACK(priv->stack),
                                    error ? GTK_WIDGET(priv->message) : priv->body);
        gtk_widget_set_sensitive(priv->export_button, !error);
        g_signal_emit(panel, built_signal, 0, error);
    }
    refresh(panel);
}

static void refresh(HrPanel *self)
{
    static const HrJobKind job = {build_work, build_done, build_free};
    HrPanelPrivate *priv = PRIVATE(self);
    if (!priv->stale || priv->building || !gtk_widget_get_mapped(priv->anchor))
        return;

    Build *build = g_new(Build, 1);
    *build = (Build){HR_PANEL_GET_CLASS(self), hr_panel_query(self), g_strdup(priv->name)};
    priv->stale = FALSE;
    priv->spinner_source = g_timeout_add(SPINNER_DELAY_MS, start_spinner, self);
    hr_job_start(&job, self, build, hr_job_renew(&priv->building));
}

static void invalidate(HrPanel *self)
{
    HrPanelPrivate *priv = PRIVATE(self);
    priv->stale = TRUE;

    /* A quick build is left to finish, so that the panel keeps moving during a drag. */
    if (!priv->spinner_source)
        g_cancellable_cancel(priv->building);
    refresh(self);
}

static void on_session_changed(HrPanel *self, HrChange what, HrSession *session)
{
    if (hr_session_selection_for(session, PRIVATE(self)->viewer) !=
        hr_session_query(session)->selection)
        what &= ~HR_CHANGE_SELECTION;
    if (what & (HR_CHANGE_RUN | HR_CHANGE_SELECTION | HR_CHANGE_OPTIONS))
        invalidate(self);
}

static void on_export(GSimpleAction *action, GVariant *format, gpointer panel)
{
    const char *chosen = g_intern_string(g_variant_get_string(format, NULL));
    HR_PANEL_GET_CLASS(panel)->export(panel, chosen);
}

static void on_copy(GSimpleAction *action, GVariant *parameter, gpointer panel)
{
    HR_PANEL_GET_CLASS(panel)->copy(panel);
}

static void add_export_menu(HrPanel *self, const char *const *formats)
{
    static const GActionEntry entries[] = {{"export", on_export, "s"}, {"copy", on_copy}};
    g_autoptr(GMenu) menu = g_menu_new();
    if (HR_PANEL_GET_CLASS(self)->copy)
        g_menu_append(menu, _("Copy Table"), "panel.copy");
    for (const char *const *format = formats; *format; format++) {
        g_autofree char *capitals = g_ascii_strup(*format, -1);
        g_autofree char *label = g_strdup_printf(_("Export as %s…"), capitals);
        g_autofree char *action = g_strconcat("panel.export::", *format, NULL);
        g_menu_append(menu, label, action);
    }
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "panel", G_ACTION_GROUP(actions));
    gtk_menu_button_set_menu_model(GTK_MENU_BUTTON(PRIVATE(self)->export_button),
                                   G_MENU_MODEL(menu));
    gtk_widget_show(PRIVATE(self)->export_button);
}

static void hr_panel_destroy(GtkWidget *widget)
{
    HrPanelPrivate *priv = PRIVATE(widget);
    g_clear_handle_id(&priv->spinner_source, g_source_remove);
    GTK_WIDGET_CLASS(hr_panel_parent_class)->destroy(widget);
}

static void hr_panel_finalize(GObject *object)
{
    HrPanelPrivate *priv = PRIVATE(object);
    g_clear_object(&priv->building);
    g_clear_object(&priv->session);
    g_hash_table_unref(priv->options);
    g_free(priv->name);
    G_OBJECT_CLASS(hr_panel_parent_class)->finalize(object);
}

static void hr_panel_class_init(HrPanelClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = hr_panel_finalize;
    widget->destroy = hr_panel_destroy;
    built_signal = g_signal_new("built", HR_TYPE_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_POINTER);

    g_type_ensure(HR_TYPE_MESSAGE);
    gtk_widget_class_set_template_from_resource(widget, HR_UI("panel"));
    gtk_widget_class_bind_template_child_private(widget, HrPanel, header);
    gtk_widget_class_bind_template_child_private(widget, HrPanel, title);
    gtk_widget_class_bind_template_child_private(widget, HrPanel, spinner);
    gtk_widget_class_bind_template_child_private(widget, HrPanel, controls);
    gtk_widget_class_bind_template_child_private(widget, HrPanel, export_button);
    gtk_widget_class_bind_template_child_private(widget, HrPanel, stack);
    gtk_widget_class_bind_template_child_private(widget, HrPanel, message);
    gtk_widget_class_bind_template_child_private(widget, HrPanel, notice_button);
    gtk_widget_class_bind_template_child_private(widget, HrPanel, first_notice);
    gtk_widget_class_bind_template_child_private(widget, HrPanel, more_notices);
    gtk_widget_class_bind_template_child_private(widget, HrPanel, notices);
}

static void hr_panel_init(HrPanel *self)
{
    HrPanelPrivate *priv = PRIVATE(self);
    gtk_widget_init_template(GTK_WIDGET(self));
    priv->options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    priv->stale = TRUE;
    priv->viewer = self;
}

void hr_panel_start(HrPanel *panel, HrSession *session, const char *name, GtkWidget *body)
{
    HrPanelPrivate *priv = PRIVATE(panel);
    priv->session = g_object_ref(session);
    priv->name = g_strdup(name);
    priv->body = body;
    gtk_widget_show(body);
    gtk_container_add(GTK_CONTAINER(priv->stack), body);
    gtk_stack_set_visible_child(GTK_STACK(priv->stack), body);

    if (HR_PANEL_GET_CLASS(panel)->formats)
        add_export_menu(panel, HR_PANEL_GET_CLASS(panel)->formats);
    hr_panel_set_anchor(GTK_WIDGET(panel), GTK_WIDGET(panel));
    g_signal_connect_object(session, "changed", G_CALLBACK(on_session_changed), panel,
                            G_CONNECT_SWAPPED);
}

void hr_panel_set_anchor(GtkWidget *panel, GtkWidget *anchor)
{
    PRIVATE(panel)->anchor = anchor;
    g_signal_connect_object(anchor, "map", G_CALLBACK(refresh), panel,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

void hr_panel_set_option(GtkWidget *panel, const char *name, const char *value)
{
    g_hash_table_insert(PRIVATE(panel)->options, g_strdup(name), g_strdup(value));
    invalidate(HR_PANEL(panel));
}

void hr_panel_follow(GtkWidget *panel, gconstpointer widget)
{
    PRIVATE(panel)->viewer = widget;
    invalidate(HR_PANEL(panel));
}

static void show_title(HrPanelPrivate *priv, const char *title)
{
    g_autofree char *export = g_strdup_printf(_("Export “%s”"), title);
    gtk_label_set_text(GTK_LABEL(priv->title), title);
    hr_widget_set_label(priv->export_button, export);
    hr_widget_set_label(priv->body, title);
}

void hr_panel_set_title(GtkWidget *panel, const char *title)
{
    PRIVATE(panel)->own_title = TRUE;
    show_title(PRIVATE(panel), title);
}

void hr_panel_describe(HrPanel *panel, const char *title, const HrNotices *notices)
{
    HrPanelPrivate *priv = PRIVATE(panel);
    if (title && !priv->own_title)
        show_title(priv, title);

    /* Room is short, so one line sums up the notices and a click shows them whole. */
    guint count = notices ? notices->len : 0;
    g_autofree char *more = g_strdup_printf(ngettext("%u more", "%u more", count - 1), count - 1);
    g_autofree char *first = hr_window_wording(count ? hr_notices_get(notices, 0)->text : "");
    gtk_label_set_text(GTK_LABEL(priv->first_notice), first);
    gtk_label_set_text(GTK_LABEL(priv->more_notices), count > 1 ? more : "");
    gtk_widget_set_visible(priv->notice_button, count > 0);
    hr_notices_show(priv->notices, notices);
}

void hr_panel_set_help(HrPanel *panel, const char *help)
{
    gtk_widget_set_tooltip_text(PRIVATE(panel)->title, help);
}

void hr_panel_add_control(GtkWidget *panel, GtkWidget *control)
{
    gtk_container_add(GTK_CONTAINER(PRIVATE(panel)->controls), control);
    gtk_widget_show(control);
}

void hr_panel_add_button(GtkWidget *panel, GtkWidget *button)
{
    GtkBox *header = GTK_BOX(PRIVATE(panel)->header);
    gtk_box_pack_end(header, button, FALSE, FALSE, 0);
    gtk_box_reorder_child(header, PRIVATE(panel)->controls, -1);
}

void hr_panel_hide_heading(GtkWidget *panel)
{
    gtk_widget_hide(PRIVATE(panel)->header);
}

HrSession *hr_panel_session(HrPanel *panel)
{
    return PRIVATE(panel)->session;
}

const char *hr_panel_name(HrPanel *panel)
{
    return PRIVATE(panel)->name;
}

HrQuery *hr_panel_query(HrPanel *panel)
{
    HrPanelPrivate *priv = PRIVATE(panel);
    HrQuery *query = hr_query_copy(hr_session_query(priv->session));
    hr_query_select(query, hr_session_selection_for(priv->session, priv->viewer));

    GHashTableIter iter;
    gpointer name, value;
    g_hash_table_iter_init(&iter, priv->options);
    while (g_hash_table_iter_next(&iter, &name, &value))
        hr_query_set(query, name, value, NULL);
    return query;
}
