#include "app/application.h"
#include "app/view.h"
#include "base/parallel.h"

#include <stdlib.h>

#define EXIT_USAGE 2

typedef struct {
    HrRequest *request;
    GStrv paths;
    int jobs;
    gboolean sample, version;
} Arguments;

static gboolean check(const Arguments *arguments, GError **error)
{
    const HrRequest *request = arguments->request;
    guint n_traces = (arguments->paths ? g_strv_length(arguments->paths) : 0) + arguments->sample;
    if ((request->output || request->result) && n_traces != 1)
        return hr_fail(error, HR_ERROR_USAGE,
                       _("--output and --result go with exactly one trace."));
    if (request->write_percent < 0 || request->write_percent > 100)
        return hr_fail(error, HR_ERROR_USAGE, _("--write-share is a percentage, from 0 to 100."));
    if (arguments->jobs < 0)
        return hr_fail(error, HR_ERROR_USAGE, _("--jobs cannot be negative."));
    if (request->view && !hr_view_find(request->view))
        return hr_fail(error, HR_ERROR_USAGE, _("There is no view called “%s”."), request->view);
    return TRUE;
}

static gboolean parse(Arguments *arguments, int argc, char **argv, GError **error)
{
    HrRequest *request = arguments->request;
    const GOptionEntry entries[] = {
        {"sample", 0, 0, G_OPTION_ARG_NONE, &arguments->sample, N_("Open the synthetic sample")},
        {"platform", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->platforms,
         N_("Skip the wizard, with this platform, config or curve file"), N_("PLATFORM")},
        {"clock", 0, 0, G_OPTION_ARG_DOUBLE, &request->clock_ghz,
         N_("The processor’s clock, for curves in cycles"), N_("GHZ")},
        {"force", 0, 0, G_OPTION_ARG_NONE, &request->force,
         N_("Accept a platform that is made for other counters")},
        {"mapping", 0, 0, G_OPTION_ARG_FILENAME, &request->mapping,
         N_("Map the memory counters with this file"), N_("FILE")},
        {"write-share", 0, 0, G_OPTION_ARG_DOUBLE, &request->write_percent,
         N_("The share of writes, for counters that do not tell"), N_("PERCENT")},
        {"classic", 0, 0, G_OPTION_ARG_NONE, &request->classic,
         N_("Compute stress as Mess-Paraver does")},
        {"per-channel", 0, 0, G_OPTION_ARG_NONE, &request->per_channel,
         N_("Give each memory channel a row")},
        {"keep-original", 0, 0, G_OPTION_ARG_NONE, &request->keep_original,
         N_("Keep the original records in the Paraver trace")},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output,
         N_("Where the Paraver trace goes"), N_("FILE")},
        {"result", 0, 0, G_OPTION_ARG_FILENAME, &request->result,
         N_("A Paraver trace already written, for “Open in Paraver”"), N_("FILE")},
        {"view", 0, 0, G_OPTION_ARG_STRING, &request->view,
         N_("Start on this view, such as curves or timeline"), N_("NAME")},
        {"expert", 0, 0, G_OPTION_ARG_NONE, &request->expert,
         N_("Show the curves as a grid, with a plot for each socket")},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &arguments->jobs, N_("Use this many processor cores"),
         N_("N")},
        {"version", 0, 0, G_OPTION_ARG_NONE, &arguments->version, N_("Print the version")},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->paths, NULL,
         N_("[TRACE|FOLDER|ANALYSIS…]")},
        {NULL},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context,
                                 _("See how hard a program presses on the memory system, from its "
                                   "Extrae trace."));
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    return g_option_context_parse(context, &argc, &argv, error) && check(arguments, error);
}

static int run(const Arguments *arguments)
{
    /* GTK would otherwise undo hr_init(), and numbers in files would follow the locale. */
    gtk_disable_setlocale();
    g_set_prgname(HR_APP_ID);

    /* Over ssh, GTK's file chooser would complain at every key that it cannot keep its settings. */
    if (!g_getenv("DBUS_SESSION_BUS_ADDRESS"))
        g_setenv("GSETTINGS_BACKEND", "memory", FALSE);
    if (!gtk_init_check(NULL, NULL)) {
        g_printerr("headroom: %s\n", _("There is no display to open a window on. Connect with "
                                       "“ssh -X”, or use headroom-cli, which needs none."));
        return EXIT_FAILURE;
    }

    hr_set_jobs(arguments->jobs);
    g_autoptr(GPtrArray) requests = g_ptr_array_new_with_free_func((GDestroyNotify)hr_request_free);
    if (arguments->sample)
        g_ptr_array_add(requests, hr_request_for(arguments->request, NULL));
    for (GStrv path = arguments->paths; path && *path; path++)
        g_ptr_array_add(requests, hr_request_for(arguments->request, *path));
    return hr_application_run(requests);
}

int main(int argc, char **argv)
{
    hr_init();

    g_autoptr(HrRequest) request = hr_request_new(NULL);
    g_autoptr(GError) error = NULL;
    Arguments arguments = {request};
    int status = EXIT_SUCCESS;
    if (!parse(&arguments, argc, argv, &error)) {
        g_printerr("headroom: %s\n%s\n", error->message, _("Try “headroom --help”."));
        status = EXIT_USAGE;
    } else if (arguments.version) {
        g_print("headroom %s\n", HR_VERSION);
    } else {
        status = run(&arguments);
    }
    g_strfreev(arguments.paths);
    return status;
}
