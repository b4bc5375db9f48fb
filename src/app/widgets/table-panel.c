/* Builds a table in a job, and turns a picked row into a selection. */
#include "app/widgets/table-panel.h"

#include "analysis/query/area.h"
#include "app/export.h"
#include "app/job.h"
#include "app/widgets/layout.h"
#include "app/widgets/table-view.h"
#include "plot/export.h"
#include "report/table-format.h"

#define MIN_HEIGHT 90
#define MAX_FITTED_HEIGHT 250
#define FEWEST_SEARCHED 8

/* Shared by reference with the jobs that look for a row's evidence. */
typedef struct {
    HrQuery *query;
    HrTable *table;
} Built;

typedef struct {
    const HrTableKind *kind;
    Built *built;
    guint row;
    GCancellable *cancellable;
    HrSelection *selection;
} Evidence;

struct _HrTablePanel {
    HrPanel parent;

    GtkWidget *scroller, *sentences, *lead, *rest, *search_bar, *search_button;
    HrTableSentence sentence;
    const char *const *first_columns;
    HrTablePanel *shares_notices; /* a sibling, which goes when this does */
    HrTableView *view;
    Built *built;
    GCancellable *seeking;
    gboolean selected_here;
    HrSourceRole role;
    char *bound_column, *bound_option;
    /* The mark that the option was set for, which the user may change again. */
    const char *followed;
};

G_DEFINE_TYPE(HrTablePanel, hr_table_panel, HR_TYPE_PANEL)

static guint picked_signal;

static void built_clear(gpointer data)
{
    Built *built = data;
    hr_table_free(built->table);
    hr_query_free(built->query);
}

static void built_release(gpointer built)
{
    g_atomic_rc_box_release_full(built, built_clear);
}

static gpointer hr_table_panel_build(const HrQuery *query, const char *name, GError **error)
{
    HrTable *table = hr_query_table(query, name, error);
    if (!table)
        return NULL;
    Built *built = g_atomic_rc_box_new(Built);
    *built = (Built){hr_query_copy(query), table};
    return built;
}

static void set_bound_option(HrTablePanel *self, guint row)
{
    const HrTable *table = self->built->table;
    int column = self->bound_column ? hr_table_column(table, self->bound_column) : -1;
    if (column >= 0) {
        g_autofree char *value =
            hr_table_is_known(table, row, column) ? hr_table_display(table, row, column) : NULL;
        hr_session_set_option(hr_panel_session(HR_PANEL(self)), self->bound_option, value);
    }
}

/* A spot without a panel means the view's main table, whose rows open the source. */
static void mark_evidence(HrTablePanel *self)
{
    const HrSpot *spot = hr_session_spot(hr_panel_session(HR_PANEL(self)));
    gboolean meant = spot->panel ? g_str_equal(spot->panel, hr_panel_name(HR_PANEL(self)))
                                 : self->role == HR_SOURCE_OPENS;
    const char *mark = meant ? spot->mark : NULL, *before = self->followed;
    int row = hr_table_view_mark(self->view, mark);
    self->followed = row >= 0 || !mark ? mark : before;
    if (row >= 0 && mark != before)
        set_bound_option(self, row);
}

static void hr_table_panel_show(HrPanel *panel, gpointer result)
{
    HrTablePanel *self = HR_TABLE_PANEL(panel);
    Built *before = self->built;
    self->built = result;

    HrTable *table = self->built->table;
    if (table->n_rows == 0 && table->notices->len == 0)
        hr_notices_add(table->notices, "empty", "%s", _("There is nothing to list here."));
    hr_table_view_show(self->view, table, self->first_columns);
    gtk_widget_set_visible(self->search_button,
                           table->n_rows >= FEWEST_SEARCHED ||
                               gtk_search_bar_get_search_mode(GTK_SEARCH_BAR(self->search_bar)));
    if (self->sentence) {
        g_autofree char *text = self->sentence(table);
        const char *rest = strchr(text, '\n');
        g_autofree char *lead = g_strndup(text, rest ? (gsize)(rest - text) : strlen(text));
        gtk_label_set_text(GTK_LABEL(self->lead), lead);
        gtk_label_set_text(GTK_LABEL(self->rest), rest ? rest + 1 : "");
        gtk_widget_set_visible(self->rest, rest != NULL);
    }
    hr_panel_describe(panel, table->title, table->notices);
    hr_widget_set_label(GTK_WIDGET(self->view), table->title);
    g_clear_pointer(&before, built_release);
    mark_evidence(self);
}

static gboolean write_table(const HrExport *export, const char *path, HrProgress *progress,
                            GError **error)
{
    HrFormat format;
    if (!hr_format_for_path(path, &format, error))
        return FALSE;
    g_autoptr(HrTable) table = hr_query_table(export->query, export->name, error);
    if (!table)
        return FALSE;

    GString *text = g_string_new(NULL);
    hr_table_format(table, format, text);
    g_autoptr(GBytes) content = g_string_free_to_bytes(text);
    return hr_query_save(export->query, path, content, error);
}

static void export_table(HrPanel *panel, const char *format)
{
    g_autoptr(HrQuery) query = hr_panel_query(panel);
    HrExport export = {_("Export the Table"), (char *)hr_panel_name(panel), format, query,
                       .write = write_table};
    hr_export_start(panel, hr_panel_session(panel), &export);
}

void hr_panel_class_export_table(HrPanelClass *class)
{
    static const char *const formats[] = {"csv", "json", NULL};
    class->formats = formats;
    class->export = export_table;
}

static void hr_table_panel_copy(HrPanel *panel)
{
    hr_table_view_copy(HR_TABLE_PANEL(panel)->view);
}

static gboolean evidence_work(gpointer data, HrProgress *progress, GError **error)
{
    Evidence *evidence = data;
    g_autoptr(HrQuery) query = hr_query_copy(evidence->built->query);
    g_set_object(&query->cancellable, evidence->cancellable);
    evidence->selection = evidence->kind->select(query, evidence->built->table, evidence->row);
    return TRUE;
}

static void evidence_done(gpointer panel, gpointer data, const GError *error)
{
    HrTablePanel *self = panel;
    Evidence *evidence = data;
    HrSession *session = hr_panel_session(panel);
    if (g_cancellable_is_cancelled(evidence->cancellable))
        return;
    if (evidence->selection || self->selected_here)
        hr_session_select(session,
                          evidence->selection ? evidence->selection
                                              : hr_session_selection_for(session, panel),
                          panel);
}

static void evidence_free(gpointer data)
{
    Evidence *evidence = data;
    g_clear_pointer(&evidence->selection, hr_selection_free);
    g_object_unref(evidence->cancellable);
    built_release(evidence->built);
    g_free(evidence);
}

static void on_picked(HrTablePanel *self, guint row)
{
    static const HrJobKind job = {evidence_work, evidence_done, evidence_free};
    const HrTableKind *kind = hr_table_kind_find(hr_panel_name(HR_PANEL(self)), NULL);
    const HrTable *table = self->built->table;
    if (kind->select) {
        Evidence *evidence = g_new(Evidence, 1);
        *evidence = (Evidence){kind, g_atomic_rc_box_acquire(self->built), row,
                               g_object_ref(hr_job_renew(&self->seeking))};
        hr_job_start(&job, self, evidence, self->seeking);
    }
    set_bound_option(self, row);
    const HrRowInfo *info = hr_table_info(table, row);
    HrSession *session = hr_panel_session(HR_PANEL(self));
    gboolean opens = self->role == HR_SOURCE_OPENS && !hr_session_source_was_closed(session);
    if (info->file && self->role != HR_SOURCE_STAYS && (opens || hr_session_spot(session)->file))
        hr_session_show_source(session, info->file, info->line, self);
    g_signal_emit(self, picked_signal, 0, table, row);
}

static void on_dropped(HrTablePanel *self)
{
    HrSession *session = hr_panel_session(HR_PANEL(self));
    g_cancellable_cancel(self->seeking);
    if (self->selected_here)
        hr_session_select(session, hr_session_selection_for(session, self), NULL);
}

static void on_opened(HrTablePanel *self, guint row)
{
    const HrRowInfo *info = hr_table_info(self->built->table, row);
    hr_session_show_source(hr_panel_session(HR_PANEL(self)), info->file, info->line,
                           self->role == HR_SOURCE_STAYS ? NULL : self);
}

static void on_session_changed(HrTablePanel *self, HrChange what, HrSession *session)
{
    if (what & HR_CHANGE_STYLE)
        gtk_widget_queue_draw(GTK_WIDGET(self));
    /* A pick that is still being worked out must not undo a step that was taken since. */
    if (what & HR_CHANGE_VIEW)
        g_cancellable_cancel(self->seeking);
    if (what & HR_CHANGE_SELECTION) {
        gboolean before = self->selected_here;
        self->selected_here =
            hr_session_selection_for(session, self) != hr_session_query(session)->selection;
        if (before && !self->selected_here)
            hr_table_view_unpick(self->view);
    }
    if (what & HR_CHANGE_VIEW)
        mark_evidence(self);
}

static void hr_table_panel_finalize(GObject *object)
{
    HrTablePanel *self = HR_TABLE_PANEL(object);
    g_clear_pointer(&self->built, built_release);
    g_clear_object(&self->seeking);
    g_free(self->bound_column);
    g_free(self->bound_option);
    G_OBJECT_CLASS(hr_table_panel_parent_class)->finalize(object);
}

static void hr_table_panel_class_init(HrTablePanelClass *class)
{
    HrPanelClass *panel = HR_PANEL_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = hr_table_panel_finalize;
    panel->build = hr_table_panel_build;
    panel->free = built_release;
    panel->show = hr_table_panel_show;
    panel->copy = hr_table_panel_copy;
    hr_panel_class_export_table(panel);
    picked_signal = g_signal_new("picked", HR_TYPE_TABLE_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_UINT);
}

static void hr_table_panel_init(HrTablePanel *self)
{
}

static void on_search_changed(GtkEntry *entry, HrTableView *view)
{
    hr_table_view_search(view, gtk_entry_get_text(entry));
}

static gboolean on_typed(HrTablePanel *self, GdkEvent *event)
{
    return gtk_search_bar_handle_event(GTK_SEARCH_BAR(self->search_bar), event);
}

static void add_search(HrTablePanel *self, GtkWidget *body)
{
    GtkWidget *entry =
        g_object_new(GTK_TYPE_SEARCH_ENTRY, "visible", TRUE, "width-chars", 24, NULL);
    hr_widget_set_label(entry, _("Text to find"));
    self->search_bar = g_object_new(GTK_TYPE_SEARCH_BAR, "visible", TRUE, NULL);
    gtk_container_add(GTK_CONTAINER(self->search_bar), entry);
    gtk_container_add(GTK_CONTAINER(body), self->search_bar);
    g_signal_connect_object(entry, "search-changed", G_CALLBACK(on_search_changed), self->view, 0);
    g_signal_connect_object(self->view, "key-press-event", G_CALLBACK(on_typed), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);

    self->search_button = g_object_new(
        GTK_TYPE_TOGGLE_BUTTON, "relief", GTK_RELIEF_NONE, "focus-on-click", FALSE, "image",
        gtk_image_new_from_icon_name("edit-find-symbolic", GTK_ICON_SIZE_BUTTON), "tooltip-text",
        _("Search the table, or just type in it"), NULL);
    hr_widget_set_label(self->search_button, _("Search the table"));
    g_object_bind_property(self->search_button, "active", self->search_bar, "search-mode-enabled",
                           G_BINDING_BIDIRECTIONAL);
    hr_panel_add_button(GTK_WIDGET(self), self->search_button);
}

GtkWidget *hr_table_panel_new(HrSession *session, const char *name)
{
    HrTablePanel *self = g_object_new(HR_TYPE_TABLE_PANEL, NULL);
    self->view = HR_TABLE_VIEW(hr_table_view_new(hr_session_style(session)));
    self->scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "min-content-height", MIN_HEIGHT,
                                  "overlay-scrolling", FALSE, "child", self->view, NULL);
    self->sentences = hr_column_new(3, 0);
    gtk_container_add(GTK_CONTAINER(self->sentences), self->lead = hr_label_new(NULL, NULL));
    gtk_container_add(GTK_CONTAINER(self->sentences), self->rest = hr_label_new(NULL, NULL));
    g_object_set(self->sentences, "visible", FALSE, "margin-start", 8, "margin-end", 8,
                 "margin-bottom", 6, NULL);
    GtkWidget *body = hr_column_new(0, 0);
    gtk_box_pack_start(GTK_BOX(body), self->sentences, FALSE, FALSE, 0);
    add_search(self, body);
    gtk_box_pack_start(GTK_BOX(body), self->scroller, TRUE, TRUE, 0);
    gtk_widget_show(self->scroller);
    hr_panel_start(HR_PANEL(self), session, name, body);

    hr_panel_set_help(HR_PANEL(self), _(hr_table_kind_find(name, NULL)->summary));
    g_signal_connect_swapped(self->view, "picked", G_CALLBACK(on_picked), self);
    g_signal_connect_swapped(self->view, "dropped", G_CALLBACK(on_dropped), self);
    g_signal_connect_swapped(self->view, "opened", G_CALLBACK(on_opened), self);
    g_signal_connect_object(session, "changed", G_CALLBACK(on_session_changed), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

void hr_table_panel_fit(GtkWidget *panel)
{
    g_object_set(HR_TABLE_PANEL(panel)->scroller, "min-content-height", -1, "max-content-height",
                 MAX_FITTED_HEIGHT, "propagate-natural-height", TRUE, NULL);
}

void hr_table_panel_fit_all(GtkWidget *panel)
{
    g_object_set(HR_TABLE_PANEL(panel)->scroller, "min-content-height", -1, "vscrollbar-policy",
                 GTK_POLICY_NEVER, NULL);
}

void hr_table_panel_set_sentence(GtkWidget *panel, HrTableSentence sentence)
{
    HR_TABLE_PANEL(panel)->sentence = sentence;
    gtk_widget_show(HR_TABLE_PANEL(panel)->sentences);
}

static char *first_text(const HrTable *table)
{
    return g_strdup(hr_table_text(table, 0, "text"));
}

void hr_table_panel_as_verdict(GtkWidget *panel)
{
    hr_table_panel_set_sentence(panel, first_text);
    gtk_widget_hide(HR_TABLE_PANEL(panel)->scroller);
    hr_widget_add_class(HR_TABLE_PANEL(panel)->lead, "verdict");
}

void hr_table_panel_set_role(GtkWidget *panel, HrSourceRole role)
{
    HR_TABLE_PANEL(panel)->role = role;
}

void hr_table_panel_put_first(GtkWidget *panel, const char *const *columns)
{
    HR_TABLE_PANEL(panel)->first_columns = columns;
}

static void show_own_notices(HrTablePanel *self, HrTablePanel *other)
{
    if (!self->built || !other->built)
        return;
    const HrNotices *all = self->built->table->notices;
    g_autoptr(HrNotices) own = hr_notices_new();
    for (guint i = 0; i < all->len; i++) {
        const HrNotice *notice = hr_notices_get(all, i);
        if (!hr_notices_find(other->built->table->notices, notice->kind))
            hr_notices_add(own, notice->kind, "%s", notice->text);
    }
    hr_panel_describe(HR_PANEL(self), NULL, own);
}

static void on_either_built(HrTablePanel *self, const GError *error)
{
    if (!error)
        show_own_notices(self, self->shares_notices);
}

void hr_table_panel_defer_notices(GtkWidget *panel, GtkWidget *other)
{
    HR_TABLE_PANEL(panel)->shares_notices = HR_TABLE_PANEL(other);
    g_signal_connect_object(panel, "built", G_CALLBACK(on_either_built), panel, G_CONNECT_SWAPPED);
    g_signal_connect_object(other, "built", G_CALLBACK(on_either_built), panel, G_CONNECT_SWAPPED);
}

void hr_table_panel_bind(GtkWidget *panel, const char *column, const char *option)
{
    HR_TABLE_PANEL(panel)->bound_column = g_strdup(column);
    HR_TABLE_PANEL(panel)->bound_option = g_strdup(option);
}
