#include "paraver/link.h"

#include "base/file-set.h"
#include "base/units.h"
#include "paraver/instance.h"

#include <signal.h>
#include <sys/stat.h>

/* Paraver's two signals. Both read ~/paraload.sig: a view, a time range and a trace. */
#define LOAD_AND_ZOOM SIGUSR1
#define ZOOM SIGUSR2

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

/* With a `view`, Paraver loads that and `path` first. */
static gboolean send_request(const char *view, const char *path, HrSpan span, guint64 tick,
                             GError **error)
{
    g_autofree char *file = g_build_filename(g_get_home_dir(), "paraload.sig", NULL);
    g_autofree char *text = g_strdup_printf(
        "%s\n%" G_GUINT64_FORMAT ":%" G_GUINT64_FORMAT "\n%s\n", view ? view : "", span.from / tick,
        MAX((span.to + tick - 1) / tick, span.from / tick + 1), view ? path : "");
    if (!hr_file_save(file, text, strlen(text), NULL, error))
        return FALSE;

    pid_t pid = hr_paraver_running();
    return (pid && kill(pid, view ? LOAD_AND_ZOOM : ZOOM) == 0) ||
           hr_fail(error, HR_ERROR_SYSTEM, _("Paraver has just closed. Try again."));
}

char *hr_paraver_show(const HrTrace *trace, const HrConverted *converted, HrSpan span,
                      GCancellable *cancellable, GError **error)
{
    const char *const no_arguments[] = {NULL};
    g_autoptr(HrTrace) result =
        check_result(converted, error) ? hr_trace_open(converted->trace, error) : NULL;
    if (!result ||
        (!hr_paraver_running() && !hr_paraver_launch(no_arguments, TRUE, cancellable, error)))
        return NULL;

    span.to = MIN(span.to, MAX(result->duration, span.from));
    g_autofree char *latest = hr_paraver_latest_trace(hr_paraver_running());
    gboolean uncut = same_file(latest, trace->cut_source);
    gboolean original = uncut || same_file(latest, trace->path);
    gboolean loaded = original || same_file(latest, result->path);
    if (uncut)
        span = (HrSpan){span.from + trace->cut_offset, span.to + trace->cut_offset};
    if (!send_request(loaded ? NULL : converted->views[0], result->path, span,
                      original ? trace->tick : result->tick, error))
        return NULL;

    g_autofree char *name = g_filename_display_basename(loaded ? latest : result->path);
    g_autofree char *from = hr_format_time((double)span.from),
                    *to = hr_format_time((double)span.to);
    return g_strdup_printf(loaded ? _("Asked Paraver to zoom its current window to %s – %s of %s.")
                                  : _("Asked Paraver to open %s – %s of %s."),
                           from, to, name);
}
