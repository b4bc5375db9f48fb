/* Shows a source file with figures in the margin, over the objects of one line. */
#include "app/source-pane.h"

#include "analysis/code/margin.h"
#include "analysis/code/sources.h"
#include "analysis/objects/objects.h"
#include "app/dialogs.h"
#include "app/settings.h"
#include "app/widgets/layout.h"
#include "app/widgets/table-panel.h"

#include <gtksourceview/gtksource.h>

#define FOLDER_SETTING "source-folder"
#define WIDEST_FIGURES "~99.9% 0.00 ●"
#define NARROWEST 300
#define MOST_CAPTION_NOTES 2

/* Where the chosen line comes to rest, as a part of the pane's height. */
#define LINE_HEIGHT_SHARE 0.35

/* A file that cannot be read is a result too, since the pane then offers to look elsewhere. */
typedef struct {
    char *path, *text;
    GError *lack;
    GHashTable *notes;    /* HrMarginNote by line */
    GHashTable *accessed; /* the lines that have objects */
    char *file;           /* as the trace names it */
} Source;

#define HR_TYPE_SOURCE_PANE (hr_source_pane_get_type())
G_DECLARE_FINAL_TYPE(HrSourcePane, hr_source_pane, HR, SOURCE_PANE, HrPanel)

struct _HrSourcePane {
    HrPanel parent;

    GtkWidget *stack, *page, *caption;
    GtkWidget *objects; /* NULL without address samples */
    HrMessage *message;
    GtkSourceView *view;

    const char *file; /* interned */
    guint line;       /* that was asked for */
    guint chosen;     /* and that the cursor is on */
    gboolean moved;   /* to a line that is not shown yet */
    guint scrolling;  /* an idle source */
    Source *source;
};

G_DEFINE_TYPE(HrSourcePane, hr_source_pane, HR_TYPE_PANEL)

static void source_free(gpointer data)
{
    Source *source = data;
    g_free(source->file);
    g_free(source->path);
    g_free(source->text);
    g_clear_error(&source->lack);
    g_clear_pointer(&source->notes, g_hash_table_unref);
    g_clear_pointer(&source->accessed, g_hash_table_unref);
    g_free(source);
}

static gpointer hr_source_pane_build(const HrQuery *query, const char *name, GError **error)
{
    const HrSourceLine *line = hr_options_value(query->options, "line");
    Source *source = g_new0(Source, 1);
    source->file = g_strdup(line->file);
    g_autoptr(HrSources) sources = hr_sources_new(query);
    source->path = hr_sources_find(sources, line->file, &source->lack);
    source->text = source->path ? hr_source_read(source->path, &source->lack) : NULL;
    if (source->text && (!(source->notes = hr_margin_notes(query, line->file, error)) ||
                         !(source->accessed = hr_lines_with_objects(query, line->file, error))))
        g_clear_pointer(&source, source_free);
    return source;
}

static HrSession *session_of(HrSourcePane *self)
{
    return hr_panel_session(HR_PANEL(self));
}

static GtkTextBuffer *buffer_of(HrSourcePane *self)
{
    return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self->view));
}

static gpointer look_up(GHashTable *by_line, guint line)
{
    return by_line ? g_hash_table_lookup(by_line, GUINT_TO_POINTER(line)) : NULL;
}

static void set_line_option(GtkWidget *panel, const char *file, guint line)
{
    g_autofree char *value = g_strdup_printf("%s:%u", file, line);
    hr_panel_set_option(panel, "line", value);
}

static void choose_line(HrSourcePane *self, guint line)
{
    g_autofree char *title = hr_location_new(self->file, line);
    hr_panel_set_title(GTK_WIDGET(self), title);
    if (self->objects)
        set_line_option(self->objects, self->file, line);
    self->chosen = line;
}

/* The caption spells out the margin for the chosen line. */
static void update_caption(HrSourcePane *self)
{
    const HrMarginNote *note = look_up(self->source->notes, self->chosen);
    const char *text = note
                           ? note->details->str
                           : _("The margin shows each line’s share of the selected time, and the "
                               "memory stress that it ran under. A dot marks a line with objects.");
    if (self->line > (guint)gtk_text_buffer_get_line_count(buffer_of(self)))
        text = _("This file is shorter than the one that was compiled, so its lines may not match "
                 "the figures.");
    /* A line that many calls pass has a note on each, and its tooltip has room for them all. */
    const char *end = text;
    for (guint i = 0; i < MOST_CAPTION_NOTES && *end; i++)
        end += 1 + strcspn(end + 1, "\n");
    g_autofree char *shown = g_strdup_printf("%.*s%s", (int)(end - text), text, *end ? " …" : "");
    gtk_label_set_text(GTK_LABEL(self->caption), shown);
    gtk_widget_set_tooltip_text(self->caption, text);
}

static void on_cursor_moved(HrSourcePane *self)
{
    GtkTextIter cursor;
    gtk_text_buffer_get_iter_at_mark(buffer_of(self), &cursor,
                                     gtk_text_buffer_get_insert(buffer_of(self)));
    guint line = gtk_text_iter_get_line(&cursor) + 1;
    if (self->moved || line == self->chosen)
        return;
    choose_line(self, line);
    update_caption(self);
}

static void show_text(HrSourcePane *self)
{
    gtk_source_buffer_set_language(
        GTK_SOURCE_BUFFER(buffer_of(self)),
        gtk_source_language_manager_guess_language(gtk_source_language_manager_get_default(),
                                                   self->source->path, NULL));
    gtk_text_buffer_set_text(buffer_of(self), self->source->text, -1);
}

static gboolean scroll_to_cursor(gpointer pane)
{
    HrSourcePane *self = pane;
    self->scrolling = 0;
    gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(self->view),
                                 gtk_text_buffer_get_insert(buffer_of(self)), 0, TRUE, 1,
                                 LINE_HEIGHT_SHARE);
    return G_SOURCE_REMOVE;
}

/* A new text can be scrolled only once it is laid out. */
static void show_line(HrSourcePane *self)
{
    GtkTextBuffer *buffer = buffer_of(self);
    GtkTextIter start;
    gtk_text_buffer_get_iter_at_line(buffer, &start, (int)CLAMP(self->chosen, 1, G_MAXINT) - 1);
    gtk_text_buffer_place_cursor(buffer, &start);
    g_clear_handle_id(&self->scrolling, g_source_remove);
    self->scrolling = g_idle_add_full(G_PRIORITY_LOW, scroll_to_cursor, self, NULL);
}

static void hr_source_pane_present(HrPanel *panel, gpointer result)
{
    HrSourcePane *self = HR_SOURCE_PANE(panel);
    Source *source = result;
    if (!g_str_equal(source->file, self->file)) {
        source_free(source);
        return;
    }
    gboolean same = self->source && g_strcmp0(self->source->text, source->text) == 0;
    g_clear_pointer(&self->source, source_free);
    self->source = source;

    g_autofree char *path = g_filename_display_name(source->path ? source->path : source->file);
    hr_panel_set_help(panel, path);
    gtk_stack_set_visible_child(GTK_STACK(self->stack),
                                source->lack ? GTK_WIDGET(self->message) : self->page);
    if (source->lack) {
        hr_message_set(self->message, NULL, source->lack->message);
        return;
    }
    self->moved |= !same;
    if (!same)
        show_text(self);
    if (self->moved)
        show_line(self);
    self->moved = FALSE;
    update_caption(self);
    gtk_widget_queue_draw(GTK_WIDGET(self->view));
}

static void follow_style(HrSourcePane *self, HrChange what)
{
    const char *scheme = hr_session_style(session_of(self))->dark ? "oblivion" : "tango";
    if (what & HR_CHANGE_STYLE)
        gtk_source_buffer_set_style_scheme(
            GTK_SOURCE_BUFFER(buffer_of(self)),
            gtk_source_style_scheme_manager_get_scheme(
                gtk_source_style_scheme_manager_get_default(), scheme));
}

static const HrMarginNote *note_at(HrSourcePane *self, const GtkTextIter *place)
{
    return self->source ? look_up(self->source->notes, gtk_text_iter_get_line(place) + 1) : NULL;
}

static void on_margin_line(HrSourcePane *self, GtkTextIter *start, GtkTextIter *end,
                           GtkSourceGutterRendererState state, GtkSourceGutterRenderer *margin)
{
    const HrMarginNote *note = note_at(self, start);
    g_autoptr(GString) markup = g_string_new(note && note->share == 0 ? "…" : "");
    if (note && note->share > 0)
        g_string_printf(markup, note->rough ? "~%.1f%%" : "%.1f%%", 100 * note->share);
    if (note && !isnan(note->stress)) {
        HrColour fill = hr_stress_colour(hr_session_style(session_of(self)), note->stress);
        g_string_append_printf(markup, " <span background='#%06x' foreground='#%06x'>%.2f</span>",
                               hr_colour_pixel(fill) & 0xffffff,
                               hr_colour_pixel(hr_colour_ink(fill)) & 0xffffff, note->stress);
    }
    gboolean accessed =
        self->source && look_up(self->source->accessed, gtk_text_iter_get_line(start) + 1);
    g_string_append(markup, accessed ? " ●" : "  ");
    /* The colour of line numbers is too faint for figures. */
    g_autofree char *ink =
        g_strdup_printf("<span foreground='#%06x'>",
                        hr_colour_pixel(hr_session_style(session_of(self))->text) & 0xffffff);
    g_string_append(g_string_prepend(markup, ink), "</span>");
    gtk_source_gutter_renderer_text_set_markup(GTK_SOURCE_GUTTER_RENDERER_TEXT(margin), markup->str,
                                               -1);
}

static gboolean on_margin_tooltip(HrSourcePane *self, GtkTextIter *place, GdkRectangle *area, int x,
                                  int y, GtkTooltip *tooltip)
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

static void add_margin(HrSourcePane *self)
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
    hr_session_set_option(session_of(owner), "sources", path);
}

void hr_source_recall_folder(HrSession *session)
{
    g_autofree char *folder = NULL;
    g_settings_get(hr_settings(), FOLDER_SETTING, "^ay", &folder);
    hr_session_set_option(session, HR_OPTION_LAST_SOURCES, *folder ? folder : NULL);
}

static void choose_folder(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    const HrQuery *query = hr_session_query(session_of(self));
    g_autofree char *beside_trace = g_path_get_dirname(query->run->input->path);
    HrFileQuestion question = {GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("Choose the Source Folder"),
                               hr_query_get(query, "sources") ? hr_query_get(query, "sources")
                                                              : beside_trace};
    hr_ask_file(self, &question, on_folder_chosen, NULL, NULL);
}

static void close_pane(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    hr_session_show_source(session_of(self), NULL, 0, NULL);
}

static gboolean hr_source_pane_key_press(GtkWidget *widget, GdkEventKey *event)
{
    if (event->keyval != GDK_KEY_Escape)
        return GDK_EVENT_PROPAGATE;
    close_pane(NULL, NULL, widget);
    return GDK_EVENT_STOP;
}

static void hr_source_pane_destroy(GtkWidget *widget)
{
    g_clear_handle_id(&HR_SOURCE_PANE(widget)->scrolling, g_source_remove);
    GTK_WIDGET_CLASS(hr_source_pane_parent_class)->destroy(widget);
}

static void hr_source_pane_finalize(GObject *object)
{
    g_clear_pointer(&HR_SOURCE_PANE(object)->source, source_free);
    G_OBJECT_CLASS(hr_source_pane_parent_class)->finalize(object);
}

static void hr_source_pane_class_init(HrSourcePaneClass *class)
{
    G_OBJECT_CLASS(class)->finalize = hr_source_pane_finalize;
    GTK_WIDGET_CLASS(class)->destroy = hr_source_pane_destroy;
    GTK_WIDGET_CLASS(class)->key_press_event = hr_source_pane_key_press;
    HR_PANEL_CLASS(class)->build = hr_source_pane_build;
    HR_PANEL_CLASS(class)->free = source_free;
    HR_PANEL_CLASS(class)->show = hr_source_pane_present;
    gtk_source_init();
}

static void add_button(HrSourcePane *self, const char *icon, const char *label, const char *action)
{
    GtkWidget *button = hr_icon_button_new(icon, label);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
    hr_panel_add_button(GTK_WIDGET(self), button);
}

static void hr_source_pane_init(HrSourcePane *self)
{
    static const GActionEntry entries[] = {{"folder", choose_folder}, {"close", close_pane}};
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "source", G_ACTION_GROUP(actions));
    add_button(self, "window-close-symbolic", _("Close the source"), "source.close");
    add_button(self, "folder-open-symbolic", _("Source folder"), "source.folder");

    self->view = g_object_new(GTK_SOURCE_TYPE_VIEW, "visible", TRUE, "editable", FALSE, "monospace",
                              TRUE, "show-line-numbers", TRUE, "highlight-current-line", TRUE,
                              "left-margin", 6, "tab-width", 4, NULL);
    hr_widget_add_class(GTK_WIDGET(self->view), "source");
    hr_widget_set_label(GTK_WIDGET(self->view), _("Source code"));
    add_margin(self);
    gtk_source_buffer_set_max_undo_levels(GTK_SOURCE_BUFFER(buffer_of(self)), 0);
    g_signal_connect_object(buffer_of(self), "notify::cursor-position", G_CALLBACK(on_cursor_moved),
                            self, G_CONNECT_SWAPPED);

    self->caption = hr_label_new(NULL, "source-caption");
    g_object_set(self->caption, "lines", 2, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    self->page = hr_column_new(0, 0);
    gtk_box_pack_start(
        GTK_BOX(self->page),
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "visible", TRUE, "child", self->view, NULL), TRUE,
        TRUE, 0);
    gtk_container_add(GTK_CONTAINER(self->page), self->caption);

    self->message = g_object_new(HR_TYPE_MESSAGE, "visible", TRUE, NULL);
    hr_message_add_button(self->message, _("Choose the Source Folder…"), "source.folder");
    self->stack = g_object_new(GTK_TYPE_STACK, "child", self->page, "child", self->message, NULL);
    gtk_widget_set_size_request(GTK_WIDGET(self), NARROWEST, -1);
}

static void add_objects(HrSourcePane *self, HrSession *session)
{
    static const char *const first[] = {"name", "latency_percent", "allocation_text", NULL};
    self->objects = hr_table_panel_new(session, "objects");
    hr_table_panel_set_role(self->objects, HR_SOURCE_STAYS);
    hr_table_panel_put_first(self->objects, first);
    hr_table_panel_fit(self->objects);
    hr_widget_add_class(self->objects, "line-objects");
    gtk_box_pack_end(GTK_BOX(self), self->objects, FALSE, FALSE, 0);
}

static void explain_no_objects(HrSourcePane *self, const GError *lack)
{
    GtkWidget *hint = hr_hint_new(_("A line’s objects are unknown without address samples."));
    hr_widget_add_class(hint, "source-caption");
    gtk_widget_set_tooltip_text(hint, lack->message);
    gtk_box_pack_end(GTK_BOX(self), hint, FALSE, FALSE, 0);
}

GtkWidget *hr_source_pane_new(HrSession *session)
{
    HrSourcePane *self = g_object_new(HR_TYPE_SOURCE_PANE, "visible", FALSE, NULL);
    hr_panel_start(HR_PANEL(self), session, "source", self->stack);

    g_autoptr(GError) lack = NULL;
    if (hr_query_require(hr_session_query(session), HR_NEED_ACCESSES, &lack))
        add_objects(self, session);
    else
        explain_no_objects(self, lack);

    g_signal_connect_object(session, "changed", G_CALLBACK(follow_style), self, G_CONNECT_SWAPPED);
    follow_style(self, HR_CHANGE_STYLE);
    return GTK_WIDGET(self);
}

void hr_source_pane_show(GtkWidget *pane, const HrSpot *spot)
{
    HrSourcePane *self = HR_SOURCE_PANE(pane);
    if (spot->file) {
        self->file = spot->file;
        self->line = spot->line;
        self->moved = TRUE;
        choose_line(self, spot->line);
        set_line_option(pane, spot->file, spot->line);
        hr_panel_follow(pane, spot->table);
        if (self->objects)
            hr_panel_follow(self->objects, spot->table);
    }
    gtk_widget_set_visible(pane, spot->file != NULL);
}
