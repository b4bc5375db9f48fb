/* Asks for curves and their details, and imports them in a job. */
#include "app/wizard/wizard.h"

#include "app/dialogs.h"
#include "app/job.h"
#include "app/widgets/layout.h"
#include "platform/library.h"

typedef struct {
    HrMemoryKind memory;
    char *path, *id;
    double clock_ghz;
    guint sockets;
    HrPlatform *platform;
    GPtrArray *library;
} Import;

static void start(HrWizard *wizard, HrMemoryKind memory, const char *path, const HrImport *details);

static void import_clear(gpointer data)
{
    Import *import = data;
    g_free(import->path);
    g_free(import->id);
    g_clear_pointer(&import->platform, hr_platform_unref);
    g_clear_pointer(&import->library, g_ptr_array_unref);
}

static void import_release(gpointer import)
{
    g_rc_box_release_full(import, import_clear);
}

static gboolean import_work(gpointer data, HrProgress *progress, GError **error)
{
    Import *import = data;
    g_autoptr(HrNotices) notices = hr_notices_new();
    import->platform = hr_library_import(
        import->path,
        &(HrImport){.id = import->id, .clock_ghz = import->clock_ghz, .sockets = import->sockets},
        error);
    import->library = import->platform ? hr_library_list(notices) : NULL;
    return import->platform != NULL;
}

static void on_answer(GtkWidget *dialog, int response, HrWizard *wizard)
{
    const Import *import = g_object_get_data(G_OBJECT(dialog), "import");
    const char *id = gtk_entry_get_text(g_object_get_data(G_OBJECT(dialog), "id"));
    GtkSpinButton *clock = g_object_get_data(G_OBJECT(dialog), "clock");
    GtkSpinButton *sockets = g_object_get_data(G_OBJECT(dialog), "sockets");
    gtk_spin_button_update(clock);
    gtk_spin_button_update(sockets);
    if (response == GTK_RESPONSE_ACCEPT)
        start(wizard, import->memory, import->path,
              &(HrImport){.id = *id ? id : NULL,
                          .clock_ghz = gtk_spin_button_get_value(clock),
                          .sockets = gtk_spin_button_get_value_as_int(sockets)});
    gtk_widget_destroy(dialog);
}

static void ask_details(HrWizard *wizard, Import *import, const char *cause)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(HR_UI("import-dialog"));
    GObject *dialog = gtk_builder_get_object(builder, "dialog");
    GObject *id = gtk_builder_get_object(builder, "id_entry");
    GObject *clock = gtk_builder_get_object(builder, "clock_spin");
    GObject *sockets = gtk_builder_get_object(builder, "sockets_spin");
    g_object_set(dialog, "transient-for", hr_widget_window(wizard), "secondary-text", cause, NULL);
    g_object_set(id, "text", import->id ? import->id : "", NULL);
    g_object_set(clock, "value", import->clock_ghz, NULL);
    g_object_set(sockets, "value", (double)import->sockets, NULL);
    g_object_set_data(dialog, "sockets", sockets);
    g_object_set_data(dialog, "id", id);
    g_object_set_data(dialog, "clock", clock);
    g_object_set_data_full(dialog, "import", g_rc_box_acquire(import), import_release);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_answer), wizard, 0);
    gtk_widget_show(GTK_WIDGET(dialog));
}

static void import_done(gpointer wizard, gpointer data, const GError *error)
{
    Import *import = data;
    if (g_error_matches(error, HR_ERROR, HR_ERROR_CHOICE))
        ask_details(wizard, import, error->message);
    else if (error)
        hr_show_error(wizard, _("The curves were not imported"), error);
    else
        hr_wizard_adopt(wizard, import->memory, import->platform, import->library);
}

static void start(HrWizard *wizard, HrMemoryKind memory, const char *path, const HrImport *details)
{
    static const HrJobKind job = {import_work, import_done, import_release};
    Import import = {memory, g_strdup(path), g_strdup(details->id), details->clock_ghz,
                     details->sockets};
    hr_job_start(&job, wizard, g_rc_box_dup(sizeof import, &import), NULL);
}

static void on_chosen(gpointer wizard, const char *path, gpointer memory)
{
    start(wizard, GPOINTER_TO_INT(memory), path, &(HrImport){0});
}

void hr_import_start(HrWizard *wizard, HrMemoryKind memory, GtkFileChooserAction action)
{
    HrFileQuestion question = {action, _("Import Curves")};
    hr_ask_file(wizard, &question, on_chosen, GINT_TO_POINTER(memory), NULL);
}
