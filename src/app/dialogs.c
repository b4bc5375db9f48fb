/* File choosers and error dialogs that answer through callbacks. */
#include "app/dialogs.h"

#include "app/job.h"
#include "app/widgets/layout.h"

#define MOST_OF_SCREEN 0.85

typedef struct {
    gpointer owner;
    HrFileChosen chosen;
    gpointer data;
    GDestroyNotify free_data;
} Asking;

static void asking_free(gpointer data, GClosure *closure)
{
    Asking *asking = data;
    if (asking->free_data)
        asking->free_data(asking->data);
    g_free(asking);
}

static void on_response(GtkWidget *dialog, int response, Asking *asking)
{
    g_autofree char *path = gtk_file_chooser_get_filename(GTK_FILE_CHOOSER(dialog));
    g_object_ref(dialog);
    gtk_widget_hide(dialog);
    if (response == GTK_RESPONSE_ACCEPT && path)
        asking->chosen(asking->owner, path, asking->data);
    gtk_widget_destroy(dialog);
    g_object_unref(dialog);
}

/* A file passes if it matches one of the later patterns, but not the first. */
static gboolean passes(const GtkFileFilterInfo *file, gpointer data)
{
    GStrv patterns = data;
    if (g_pattern_match_simple(*patterns, file->display_name))
        return FALSE;
    while (*++patterns)
        if (g_pattern_match_simple(*patterns, file->display_name))
            return TRUE;
    return FALSE;
}

static void add_filter(GtkFileChooser *chooser, const char *name, const char *patterns,
                       const char *except)
{
    GtkFileFilter *filter = gtk_file_filter_new();
    g_autofree char *all = g_strjoin(" ", except ? except : "", patterns, NULL);
    gtk_file_filter_set_name(filter, name);
    gtk_file_filter_add_custom(filter, GTK_FILE_FILTER_DISPLAY_NAME, passes,
                               g_strsplit(all, " ", -1), (GDestroyNotify)g_strfreev);
    gtk_file_chooser_add_filter(chooser, filter);
}

/* GTK sizes a chooser by its font alone, which puts the name and the buttons off a laptop's screen.
 */
static void fit_screen(GtkWindow *dialog)
{
    GdkWindow *window = gtk_widget_get_window(GTK_WIDGET(dialog));
    GdkRectangle room;
    gdk_monitor_get_workarea(
        gdk_display_get_monitor_at_window(gdk_window_get_display(window), window), &room);
    GdkGeometry most = {.max_width = room.width, .max_height = MOST_OF_SCREEN * room.height};
    gtk_window_set_geometry_hints(dialog, NULL, &most, GDK_HINT_MAX_SIZE);
}

void hr_ask_file(gpointer owner, const HrFileQuestion *question, HrFileChosen chosen, gpointer data,
                 GDestroyNotify free_data)
{
    gboolean saving = question->action == GTK_FILE_CHOOSER_ACTION_SAVE;
    GtkWidget *dialog = gtk_file_chooser_dialog_new(
        question->title, hr_widget_window(owner), question->action, _("_Cancel"),
        GTK_RESPONSE_CANCEL, saving ? _("_Save") : _("_Open"), GTK_RESPONSE_ACCEPT, NULL);
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);
    gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_ACCEPT);
    gtk_window_set_modal(GTK_WINDOW(dialog), TRUE);
    gtk_file_chooser_set_do_overwrite_confirmation(chooser, TRUE);

    g_autofree char *here = g_get_current_dir();
    gtk_file_chooser_set_current_folder(chooser, question->folder ? question->folder : here);
    if (saving)
        gtk_file_chooser_set_current_name(chooser, question->name);
    if (question->extra)
        gtk_file_chooser_set_extra_widget(chooser, question->extra);
    if (question->filter) {
        add_filter(chooser, question->filter, question->patterns, question->except);
        add_filter(chooser, _("All files"), "*", NULL);
    }

    Asking *asking = g_new(Asking, 1);
    *asking = (Asking){owner, chosen, data, free_data};
    g_signal_connect_data(dialog, "response", G_CALLBACK(on_response), asking, asking_free, 0);
    g_signal_connect_object(owner, "destroy", G_CALLBACK(gtk_widget_destroy), dialog,
                            G_CONNECT_SWAPPED);
    g_signal_connect_after(dialog, "realize", G_CALLBACK(fit_screen), NULL);
    gtk_widget_show(dialog);
}

void hr_show_error(gpointer widget, const char *heading, const GError *error)
{
    if (hr_job_was_cancelled(error))
        return;
    GtkWidget *dialog = gtk_message_dialog_new(hr_widget_window(widget),
                                               GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT,
                                               GTK_MESSAGE_ERROR, GTK_BUTTONS_CLOSE, "%s", heading);
    gtk_message_dialog_format_secondary_text(GTK_MESSAGE_DIALOG(dialog), "%s", error->message);
    g_signal_connect(dialog, "response", G_CALLBACK(gtk_widget_destroy), NULL);
    gtk_widget_show(dialog);
}
