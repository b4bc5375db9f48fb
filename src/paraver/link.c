/* Hands Paraver a trace and views to load, or a time range to zoom to. */
#include "paraver/link.h"

#include "base/file-set.h"
#include "base/text-file.h"
#include "base/units.h"
#include "import/paraver/trace.h"
#include "paraver/instance.h"

#include <sys/stat.h>

#define MAX_VIEW ((gsize)64 << 20)

static gboolean check_result(const HrConverted *converted, GError **error)
{
    if (!g_file_test(converted->trace, G_FILE_TEST_EXISTS))
        return hr_fail_errno(error, converted->trace);
    return !strpbrk(converted->trace, "\r\n") ||
           hr_fail(error, HR_ERROR_INPUT,
                   _("Paraver cannot be given a path with a line break in it. Write the trace "
                     "somewhere else."));
}

/* A running Paraver joins the arguments that it is handed, and splits them again at spaces. */
static void add_path(GStrvBuilder *arguments, const char *path, gboolean forwarded)
{
    g_autoptr(GString) argument = g_string_new(path);
    if (forwarded) {
        g_string_replace(argument, "\"", "\\\"", 0);
        g_string_append_c(g_string_prepend_c(argument, '"'), '"');
    }
    g_strv_builder_add(arguments, argument->str);
}

gboolean hr_paraver_open(const HrConverted *converted, GCancellable *cancellable, GError **error)
{
    if (!check_result(converted, error))
        return FALSE;

    gboolean forwarded = hr_paraver_forwards();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_path(builder, converted->trace, forwarded);

    /* The view that is loaded last becomes the current window. */
    for (guint i = g_strv_length(converted->views); i-- > 0;)
        add_path(builder, converted->views[i], forwarded);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return hr_paraver_launch((const char *const *)arguments, !forwarded, cancellable, error);
}

static gboolean same_file(const char *a, const char *b)
{
    struct stat left, right;
    return a && b && stat(a, &left) == 0 && stat(b, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

static gboolean zoom(HrSpan span, guint64 tick, GCancellable *cancellable, GError **error)
{
    /* Its lines are a view to load, the times, and a trace to load. */
    g_autofree char *file = g_build_filename(g_get_home_dir(), "paraload.sig", NULL);
    g_autofree char *text =
        g_strdup_printf("\n%" G_GUINT64_FORMAT ":%" G_GUINT64_FORMAT "\n", span.from / tick,
                        MAX((span.to + tick - 1) / tick, span.from / tick + 1));
    return hr_file_save(file, text, strlen(text), NULL, error) &&
           hr_paraver_signal_zoom(cancellable, error);
}

/* Loads the result with a copy of its first view that shows only `span`. */
static gboolean open_at(const HrTrace *result, const char *view, HrSpan span,
                        GCancellable *cancellable, GError **error)
{
    g_autofree char *text = hr_text_file_read(view, MAX_VIEW, error);
    if (!text)
        return FALSE;

    /* Of two settings, the later counts. */
    double duration = (double)MAX(result->input.duration, 1);
    g_autofree char *zoomed =
        g_strdup_printf("%s\nwindow_begin_time_relative %.15f\nwindow_end_time_relative %.15f\n",
                        g_strchomp(text), (double)span.from / duration, (double)span.to / duration);
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "headroom", NULL);
    g_autofree char *copy = g_build_filename(folder, "selection.cfg", NULL);
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return hr_fail_errno(error, folder);
    return hr_file_save(copy, zoomed, strlen(zoomed), NULL, error) &&
           hr_paraver_open(
               &(HrConverted){.trace = result->input.path, .views = (char *[]){copy, NULL}},
               cancellable, error);
}

char *hr_paraver_show(const HrInput *input, const HrConverted *converted, HrSpan span,
                      GCancellable *cancellable, GError **error)
{
    g_autoptr(HrTrace) result = hr_trace_open(converted->trace, error);
    if (!result)
        return NULL;

    span.to = MIN(span.to, MAX(result->input.duration, span.from));
    g_autofree char *latest = hr_paraver_latest_trace();
    gboolean uncut = same_file(latest, input->cut_source);
    gboolean original = uncut || same_file(latest, input->path);
    gboolean loaded = original || same_file(latest, converted->trace);
    if (uncut)
        span = (HrSpan){span.from + input->cut_offset, span.to + input->cut_offset};
    if (!(loaded ? zoom(span, original ? hr_trace_tick(input) : result->tick, cancellable, error)
                 : open_at(result, converted->views[0], span, cancellable, error)))
        return NULL;

    g_autofree char *name = g_filename_display_basename(loaded ? latest : converted->trace);
    g_autofree char *from = hr_format_time((double)span.from),
                    *to = hr_format_time((double)span.to);
    return g_strdup_printf(loaded ? _("Asked Paraver to zoom its current window to %s – %s of %s.")
                                  : _("Asked Paraver to open %s – %s of %s."),
                           from, to, name);
}
