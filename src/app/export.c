/* Asks for a file name, and writes the file in a job. */
#include "app/export.h"

#include "app/dialogs.h"
#include "app/job.h"
#include "app/opening.h"
#include "app/widgets/plate-form.h"
#include "plot/export.h"

#define LAST_FOLDER "hr-export-folder"

typedef struct {
    HrExport export;
    HrStyle style;
    HrSession *session;
    char *path;
} Saving;

static void saving_clear(gpointer data)
{
    Saving *saving = data;
    hr_query_free(saving->export.query);
    g_free(saving->export.name);
    g_object_unref(saving->session);
    g_free(saving->path);
}

static void saving_release(gpointer saving)
{
    g_rc_box_release_full(saving, saving_clear);
}

static gboolean write_file(gpointer data, HrProgress *progress, GError **error)
{
    Saving *saving = data;
    g_set_object(&saving->export.query->cancellable, progress->cancellable);
    saving->style = hr_style_from_query(saving->export.query);
    return saving->export.write(&saving->export, saving->path, progress, error);
}

static void on_written(gpointer widget, gpointer data, const GError *error)
{
    Saving *saving = data;
    hr_session_announce(saving->session, NULL, NULL);
    if (error)
        hr_show_error(widget, _("The file was not saved"), error);
    else
        hr_session_tell(saving->session, _("Saved %s"), saving->path);
}

static void on_chosen(gpointer widget, const char *path, gpointer data)
{
    static const HrJobKind job = {write_file, on_written, saving_release};
    Saving *saving = g_rc_box_acquire(data);

    /* The chooser asked about replacing the name as typed, so no other file may be replaced. */
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *longer = g_strconcat(path, ".", saving->export.suffix, NULL);
    gboolean complete = !strchr(name, '.') && !g_file_test(longer, G_FILE_TEST_EXISTS);
    saving->path = g_strdup(complete ? longer : path);

    g_object_set_data_full(G_OBJECT(saving->session), LAST_FOLDER, g_path_get_dirname(path),
                           g_free);
    g_autoptr(GCancellable) task = g_cancellable_new();
    hr_session_announce(saving->session, _("Saving…"), task);
    hr_job_start(&job, widget, saving, task);
}

void hr_export_start(gpointer widget, HrSession *session, const HrExport *export)
{
    Saving *saving = g_rc_box_new0(Saving);
    saving->export = *export;
    saving->export.name = g_strdup(export->name);
    saving->export.query = hr_query_copy(export->query);
    saving->export.canvas.style = &saving->style;
    saving->session = g_object_ref(session);
    hr_query_set(saving->export.query, "theme", NULL, NULL);

    const HrInput *input = export->query->run->input;
    const char *last = g_object_get_data(G_OBJECT(session), LAST_FOLDER);
    g_autofree char *folder = last ? g_strdup(last) : hr_results_folder(input);
    g_autofree char *name = g_strdup_printf("%s.%s.%s", input->name, export->name, export->suffix);
    HrFileQuestion question = {GTK_FILE_CHOOSER_ACTION_SAVE, export->title, folder, name};
    if (export->plate)
        question.extra = hr_plate_form_new(session, export->plate, saving->export.query->options);
    hr_ask_file(widget, &question, on_chosen, saving, saving_release);
}
