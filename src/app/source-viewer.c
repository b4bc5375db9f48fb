/* Loads a source file in a job, and shows it with figures in the margin. */
#include "app/source-viewer.h"

#include "analysis/code/margin.h"
#include "app/dialogs.h"
#include "app/job.h"
#include "app/settings.h"
#include "app/widgets/layout.h"
#include "base/text-file.h"
#include "model/names.h"

#include <gtksourceview/gtksource.h>

#define SESSION_KEY "hr-source-viewer"
#define FOLDER_SETTING "source-folder"
#define LARGEST_SOURCE (16 << 20)
#define WIDEST_FIGURES "100.0%  0.00"

#define HR_TYPE_SOURCE_VIEWER (hr_source_viewer_get_type())
G_DECLARE_FINAL_TYPE(HrSourceViewer, hr_source_viewer, HR, SOURCE_VIEWER, GtkWindow)

struct _HrSourceViewer {
    GtkWindow parent;

    GtkHeaderBar *header;
    GtkStack *stack;
    HrMessage *message;
    GtkWidget *page;
    GtkSourceView *view;
    GtkLabel *caption;

    HrSession *session;
    char *file;
    guint line;
    char *path;     /* of the text that is shown, or NULL */
    gboolean moved; /* to another place, which is not shown yet */
    GHashTable *notes;
    GCancellable *loading;
};

G_DEFINE_TYPE(HrSourceViewer, hr_source_viewer, GTK_TYPE_WINDOW)

typedef struct {
    HrQuery *query;
    char *file, *path, *text;
    char *remembered; /* the folder that was last chosen; may be empty */
    GHashTable *notes;
} Load;

/* The remembered folder comes last, since it may hold another program's file of that name. */
static char *find_source(Load *load, GError **error)
{
    g_autoptr(GError) lack = NULL;
    char *path = hr_source_find(load->query, load->file, &lack);
    if (!path && *load->remembered && !hr_query_get(load->query, "sources")) {
        hr_query_set(load->query, "sources", load->remembered, NULL);
        path = hr_source_find(load->query, load->file, NULL);
    }
    if (!path)
        g_propagate_error(error, g_steal_pointer(&lack));
    return path;
}

static gboolean load_work(gpointer data, HrProgress *progress, GError **error)
{
    Load *load = data;
    load->path = find_source(load, error);
    g_autofree char *bytes =
        load->path ? hr_text_file_read(load->path, LARGEST_SOURCE, error) : NULL;
    if (!bytes)
        return FALSE;
    load->text = g_utf8_make_valid(bytes, -1);
    load->notes = hr_margin_notes(load->query, load->file, error);
    return load->notes != NULL;
}

static void load_free(gpointer data)
{
    Load *load = data;
    hr_query_free(load->query);
    g_free(load->file);
    g_free(load->path);
    g_free(load->text);
    g_free(load->remembered);
    g_clear_pointer(&load->notes, g_hash_table_unref);
    g_free(load);
}

static GtkTextBuffer *buffer_of(HrSourceViewer *self)
{
    return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self->view));
}

static void show_text(HrSourceViewer *self, const Load *load)
{
    GtkTextBuffer *buffer = buffer_of(self);
    gtk_source_buffer_set_language(
        GTK_SOURCE_BUFFER(buffer),
        gtk_source_language_manager_guess_language(gtk_source_language_manager_get_default(),
                                                   load->path, NULL));
    gtk_text_buffer_set_text(buffer, load->text, -1);
    g_free(self->path);
    self->path = g_strdup(load->path);

    g_autofree char *shown = g_filename_display_name(load->path);
    gtk_header_bar_set_subtitle(self->header, shown);
}

static void show_line(HrSourceViewer *self)
{
    GtkTextBuffer *buffer = buffer_of(self);
    GtkTextIter start;
    gtk_text_buffer_get_iter_at_line(buffer, &start, (int)CLAMP(self->line, 1, G_MAXINT) - 1);
    gtk_text_buffer_place_cursor(buffer, &start);
    gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(self->view), gtk_text_buffer_get_insert(buffer), 0,
                                 TRUE, 0, 0.35);
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

static const HrMarginNote *note_at(HrSourceViewer *self, const GtkTextIter *place)
{
    guint line = gtk_text_iter_get_line(place) + 1;
    return self->notes ? g_hash_table_lookup(self->notes, GUINT_TO_POINTER(line)) : NULL;
}

/* The caption spells out the margin for the cursor's line. */
static void update_caption(HrSourceViewer *self)
{
    GtkTextBuffer *buffer = buffer_of(self);
    GtkTextIter cursor;
    gtk_text_buffer_get_iter_at_mark(buffer, &cursor, gtk_text_buffer_get_insert(buffer));
    const HrMarginNote *note = note_at(self, &cursor);
    if (self->line > (guint)gtk_text_buffer_get_line_count(buffer))
        gtk_label_set_text(self->caption, _("This file is shorter than the one that was compiled, "
                                            "so its lines may not match the figures."));
    else
        gtk_label_set_text(self->caption,
                           note ? note->details->str
                                : _("The margin shows each line’s share of the selected time, and "
                                    "the memory stress that it ran under."));
}

static void load_done(gpointer owner, gpointer data, const GError *error)
{
    HrSourceViewer *self = owner;
    Load *load = data;
    if (g_cancellable_is_cancelled(load->query->cancellable))
        return;
    if (error) {
        g_clear_pointer(&self->path, g_free);
        gtk_header_bar_set_subtitle(self->header, NULL);
        hr_message_set(self->message,
                       g_error_matches(error, HR_ERROR, HR_ERROR_MISSING)
                           ? _("Where Are the Sources?")
                           : _("The Source Cannot Be Shown"),
                       error->message);
        gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->message));
        return;
    }

    g_clear_pointer(&self->notes, g_hash_table_unref);
    self->notes = g_steal_pointer(&load->notes);
    gtk_stack_set_visible_child(self->stack, self->page);
    if (self->moved || g_strcmp0(self->path, load->path) != 0) {
        self->moved = FALSE;
        show_text(self, load);
        show_line(self);
    }
    update_caption(self);
    gtk_widget_queue_draw(GTK_WIDGET(self->view));
}

static void reload(HrSourceViewer *self)
{
    static const HrJobKind job = {load_work, load_done, load_free};
    Load *load = g_new0(Load, 1);
    load->query = hr_query_copy(hr_session_query(self->session));
    load->file = g_strdup(self->file);
    g_settings_get(hr_settings(), FOLDER_SETTING, "^ay", &load->remembered);
    g_set_object(&load->query->cancellable, hr_job_renew(&self->loading));
    hr_job_start(&job, self, load, self->loading);
}

static void follow_style(HrSourceViewer *self)
{
    const char *scheme = hr_session_style(self->session)->dark ? "oblivion" : "tango";
    gtk_source_buffer_set_style_scheme(GTK_SOURCE_BUFFER(buffer_of(self)),
                                       gtk_source_style_scheme_manager_get_scheme(
                                           gtk_source_style_scheme_manager_get_default(), scheme));
}

static void on_session_changed(HrSourceViewer *self, HrChange what)
{
    if (what & HR_CHANGE_STYLE)
        follow_style(self);
    if (what & (HR_CHANGE_SELECTION | HR_CHANGE_OPTIONS))
        reload(self);
}

static void on_margin_line(HrSourceViewer *self, GtkTextIter *start, GtkTextIter *end,
                           GtkSourceGutterRendererState state, GtkSourceGutterRenderer *margin)
{
    const HrMarginNote *note = note_at(self, start);
    gboolean stressed = note && !isnan(note->stress);
    g_autofree char *markup = NULL;
    if (stressed) {
        HrColour fill = hr_stress_colour(hr_session_style(self->session), note->stress);
        markup = g_strdup_printf("%.1f%% <span background='#%06x' foreground='#%06x'>%.2f</span>",
                                 100 * note->share, hr_colour_pixel(fill) & 0xffffff,
                                 hr_colour_pixel(hr_colour_ink(fill)) & 0xffffff, note->stress);
    } else if (note) {
        markup = note->share > 0 ? g_strdup_printf("%.1f%%", 100 * note->share) : g_strdup("…");
    }
    gtk_source_gutter_renderer_text_set_markup(GTK_SOURCE_GUTTER_RENDERER_TEXT(margin),
                                               markup ? markup : "", -1);
}

static gboolean on_margin_tooltip(HrSourceViewer *self, GtkTextIter *place, GdkRectangle *area,
                                  int x, int y, GtkTooltip *tooltip)
{
    const HrMarginNote *note = note_at(self, place);
    if (note)
        gtk_tooltip_set_text(tooltip, note->details->str);
    return note != NULL;
}

/* Text can be measured only once the view has its font. */
static void size_margin(GtkSourceGutterRenderer *margin)
{
    int width;
    gtk_source_gutter_renderer_text_measure(GTK_SOURCE_GUTTER_RENDERER_TEXT(margin), WIDEST_FIGURES,
                                            &width, NULL);
    gtk_source_gutter_renderer_set_size(margin, width);
}

static void add_margin(HrSourceViewer *self)
{
    GtkSourceGutterRenderer *margin = gtk_source_gutter_renderer_text_new();
    g_object_set(margin, "xalign", 1.0, "xpad", 4, NULL);
    gtk_source_gutter_insert(gtk_source_view_get_gutter(self->view, GTK_TEXT_WINDOW_LEFT), margin,
                             GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - 1);
    g_signal_connect_swapped(margin, "query-data", G_CALLBACK(on_margin_line), self);
    g_signal_connect_swapped(margin, "query-tooltip", G_CALLBACK(on_margin_tooltip), self);
    g_signal_connect_object(self->view, "style-updated", G_CALLBACK(size_margin), margin,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    size_margin(margin);
}

static void on_folder_chosen(gpointer owner, const char *path, gpointer data)
{
    g_settings_set(hr_settings(), FOLDER_SETTING, "^ay", path);
    hr_session_set_option(HR_SOURCE_VIEWER(owner)->session, "sources", path);
}

static void choose_folder(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    const HrQuery *query = hr_session_query(HR_SOURCE_VIEWER(self)->session);
    g_autofree char *beside_trace = g_path_get_dirname(query->run->input->path);
    HrFileQuestion question = {GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("Choose the Source Folder"),
                               hr_query_get(query, "sources") ? hr_query_get(query, "sources")
                                                              : beside_trace};
    hr_ask_file(self, &question, on_folder_chosen, NULL, NULL);
}

static gboolean hr_source_viewer_key_press(GtkWidget *widget, GdkEventKey *event)
{
    if (event->keyval != GDK_KEY_Escape)
        return GTK_WIDGET_CLASS(hr_source_viewer_parent_class)->key_press_event(widget, event);
    gtk_window_close(GTK_WINDOW(widget));
    return GDK_EVENT_STOP;
}

static void hr_source_viewer_dispose(GObject *object)
{
    HrSourceViewer *self = HR_SOURCE_VIEWER(object);
    if (self->session) {
        g_signal_handlers_disconnect_by_data(self->session, self);
        g_object_set_data(G_OBJECT(self->session), SESSION_KEY, NULL);
        g_signal_handlers_disconnect_by_data(buffer_of(self), self);
    }
    g_clear_object(&self->session);
    g_clear_object(&self->loading);
    g_clear_pointer(&self->notes, g_hash_table_unref);
    g_clear_pointer(&self->file, g_free);
    g_clear_pointer(&self->path, g_free);
    G_OBJECT_CLASS(hr_source_viewer_parent_class)->dispose(object);
}

static void hr_source_viewer_class_init(HrSourceViewerClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = hr_source_viewer_dispose;
    widget->key_press_event = hr_source_viewer_key_press;

    gtk_source_init();
    g_type_ensure(GTK_SOURCE_TYPE_VIEW);
    g_type_ensure(HR_TYPE_MESSAGE);
    gtk_widget_class_set_template_from_resource(widget, HR_UI("source-viewer"));
    gtk_widget_class_bind_template_child(widget, HrSourceViewer, header);
    gtk_widget_class_bind_template_child(widget, HrSourceViewer, stack);
    gtk_widget_class_bind_template_child(widget, HrSourceViewer, message);
    gtk_widget_class_bind_template_child(widget, HrSourceViewer, page);
    gtk_widget_class_bind_template_child(widget, HrSourceViewer, view);
    gtk_widget_class_bind_template_child(widget, HrSourceViewer, caption);
}

static void hr_source_viewer_init(HrSourceViewer *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(actions), &(GActionEntry){"folder", choose_folder},
                                    1, self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "source", G_ACTION_GROUP(actions));
    hr_message_add_button(self->message, _("Choose the Source Folder…"), "source.folder");

    hr_widget_set_label(GTK_WIDGET(self->view), _("Source code"));
    add_margin(self);
    gtk_source_buffer_set_max_undo_levels(GTK_SOURCE_BUFFER(buffer_of(self)), 0);
    g_signal_connect_swapped(buffer_of(self), "notify::cursor-position", G_CALLBACK(update_caption),
                             self);
}

void hr_source_viewer_open(GtkWindow *parent, HrSession *session, const char *file, guint line)
{
    if (!file) {
        hr_session_tell(session, "%s", _("The trace does not say where this is in the source."));
        return;
    }
    HrSourceViewer *self = g_object_get_data(G_OBJECT(session), SESSION_KEY);
    if (!self) {
        self = g_object_new(HR_TYPE_SOURCE_VIEWER, "transient-for", parent, NULL);
        self->session = g_object_ref(session);
        g_object_set_data(G_OBJECT(session), SESSION_KEY, self);
        g_signal_connect_swapped(session, "changed", G_CALLBACK(on_session_changed), self);
        follow_style(self);
    }
    g_free(self->file);
    self->file = g_strdup(file);
    self->line = line;
    self->moved = TRUE;

    g_autofree char *title = hr_location_new(file, line);
    gtk_window_set_title(GTK_WINDOW(self), title);
    gtk_header_bar_set_title(self->header, title);
    reload(self);
    gtk_window_present(GTK_WINDOW(self));
}
