/* Opens what is dropped on a window, or offers to set it beside the open run. */
#include "app/window.h"

#include "analysis/compare/summary-file.h"
#include "app/dialogs.h"

enum {
    RESPONSE_OPEN,
    RESPONSE_COMPARE,
    RESPONSE_STUDY,
};

static gboolean is_companion(const char *path)
{
    return g_str_has_suffix(path, ".pcf") || g_str_has_suffix(path, ".row");
}

/* The local paths. Companions count only when they come alone, since their trace needs no help to
 * find them. */
static GPtrArray *dropped_paths(GtkSelectionData *data)
{
    g_auto(GStrv) uris = gtk_selection_data_get_uris(data);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (GStrv uri = uris; uri && *uri; uri++) {
        g_autoptr(GFile) file = g_file_new_for_uri(*uri);
        char *path = g_file_get_path(file);
        if (path)
            g_ptr_array_add(paths, path);
    }
    for (guint i = paths->len; i-- > 0 && paths->len > 1;)
        if (is_companion(paths->pdata[i]))
            g_ptr_array_remove_index(paths, i);
    return paths;
}

static void open_paths(HrWindow *window, const GPtrArray *paths, gboolean compare)
{
    if (paths->len == 1)
        hr_window_open(window, paths->pdata[0], compare);
    else
        hr_window_offer(window, paths, compare);
}

static void on_answer(GtkWidget *dialog, int response, HrWindow *window)
{
    const GPtrArray *paths = g_object_get_data(G_OBJECT(dialog), "paths");
    if (response == RESPONSE_STUDY)
        hr_window_add_runs(window, paths);
    else if (response == RESPONSE_OPEN || response == RESPONSE_COMPARE)
        open_paths(window, paths, response == RESPONSE_COMPARE);
    gtk_widget_destroy(dialog);
}

static void ask_what_for(HrWindow *window, GPtrArray *paths)
{
    g_autofree char *name = g_filename_display_basename(paths->pdata[0]);
    gboolean has_study = hr_window_query(window)->study != NULL;
    g_autofree char *question =
        paths->len > 1 ? g_strdup_printf(_("Study how these %u runs scale?"), paths->len)
        : has_study    ? g_strdup_printf(_("Add “%s” to the study?"), name)
                       : g_strdup_printf(_("Compare with “%s”?"), name);
    GtkWidget *dialog = gtk_message_dialog_new(
        GTK_WINDOW(window), GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT, GTK_MESSAGE_QUESTION,
        GTK_BUTTONS_CANCEL, "%s", question);
    gtk_message_dialog_format_secondary_text(
        GTK_MESSAGE_DIALOG(dialog), "%s",
        _("A comparison with the open trace shows what changed. A scaling study sets it among runs "
          "with other numbers of ranks or threads."));
    gtk_dialog_add_buttons(GTK_DIALOG(dialog), _("_Open Instead"), RESPONSE_OPEN,
                           has_study ? _("Add to _Study") : _("_Study Scaling"), RESPONSE_STUDY,
                           _("Co_mpare"), RESPONSE_COMPARE, NULL);
    gtk_dialog_set_default_response(
        GTK_DIALOG(dialog), has_study || paths->len > 1 ? RESPONSE_STUDY : RESPONSE_COMPARE);
    g_object_set_data_full(G_OBJECT(dialog), "paths", g_ptr_array_ref(paths),
                           (GDestroyNotify)g_ptr_array_unref);
    g_signal_connect(dialog, "response", G_CALLBACK(on_answer), window);
    gtk_widget_show(dialog);
}

static void on_drop(HrWindow *window, GdkDragContext *context, int x, int y, GtkSelectionData *data)
{
    g_autoptr(GPtrArray) paths = dropped_paths(data);
    g_autoptr(GError) error = NULL;
    if (paths->len == 0)
        hr_fail(&error, HR_ERROR_INPUT,
                _("It is not a file on this computer. Copy the trace here, or mount its folder."));
    else if (paths->len == 1)
        hr_summary_file_refuse(paths->pdata[0], &error);
    if (error) {
        hr_show_error(window, _("This could not be opened"), error);
    } else if (hr_window_shows_results(window)) {
        ask_what_for(window, paths);
    } else {
        open_paths(window, paths, FALSE);
    }
}

void hr_drop_accept(HrWindow *window)
{
    gtk_drag_dest_set(GTK_WIDGET(window), GTK_DEST_DEFAULT_ALL, NULL, 0, GDK_ACTION_COPY);
    gtk_drag_dest_add_uri_targets(GTK_WIDGET(window));
    g_signal_connect(window, "drag-data-received", G_CALLBACK(on_drop), NULL);
}
