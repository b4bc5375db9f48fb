/* headroom: parses the command line and starts the application. */
#include "app/application.h"
#include "app/view.h"
#include "base/parallel.h"
#include "plot/draw.h"

#include <stdlib.h>

#define EXIT_USAGE 2

static void refuse_view(const char *name, GError **error)
{
    g_autoptr(GString) titles = g_string_new(NULL);
    for (const HrViewKind *const *view = hr_views(); *view; view++)
        g_string_append_printf(titles, "%s%s", titles->len > 0 ? ", " : "", (*view)->title);
    hr_fail(error, HR_ERROR_USAGE, _("There is no view called “%s”. The views are %s."), name,
            g_string_ascii_down(titles)->str);
}

/* The paths to open, with NULL for the sample. */
static GPtrArray *parse(HrOptions *options, GStrv argv, GError **error)
{
    g_auto(GStrv) args = hr_options_parse(
        options, argv, _("[TRACE|FOLDER|ANALYSIS…]"),
        _("See how hard a program presses on the memory system, from its trace or recording."),
        error);
    if (!args)
        return NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (hr_options_given(options, "sample"))
        g_ptr_array_add(paths, NULL);
    for (GStrv arg = args; *arg; arg++)
        g_ptr_array_add(paths, g_strdup(*arg));

    /* A saved analysis keeps this path, and may be opened from another folder. */
    const char *view = hr_options_text(options, "view"),
               *topology = hr_options_text(options, "topology");
    g_autofree char *absolute = topology ? hr_absolute_path(topology) : NULL;
    if ((hr_options_given(options, "output") || hr_options_given(options, "result")) &&
        paths->len != 1)
        hr_fail(error, HR_ERROR_USAGE, _("--output and --result go with exactly one trace."));
    else if (view && !hr_view_find(view))
        refuse_view(view, error);
    else if (hr_options_set(options, "topology", absolute, error))
        return g_steal_pointer(&paths);
    return NULL;
}

static int run(const GPtrArray *paths, const HrOptions *options)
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

    hr_fonts_load();
    hr_set_jobs(hr_options_number(options, "jobs", 0));
    return hr_application_run(paths, options);
}

/* GTK looks for its icons and settings in these folders, and GLib reads the variable only once. */
static void add_runtime_data(void)
{
    if (!*HR_RUNTIME_PREFIX)
        return;
    const char *others = g_getenv("XDG_DATA_DIRS");
    g_autofree char *all = g_strconcat(
        HR_RUNTIME_PREFIX "/share:", others && *others ? others : "/usr/local/share:/usr/share",
        NULL);
    g_setenv("XDG_DATA_DIRS", all, TRUE);
}

int main(int argc, char **argv)
{
    add_runtime_data();
    hr_init();
    g_autoptr(HrOptions) options = hr_opening_options();
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) paths = parse(options, argv, &error);
    if (!paths) {
        g_printerr("headroom: %s\n%s\n", error->message, _("Try “headroom --help”."));
        return EXIT_USAGE;
    }
    if (!hr_options_given(options, "version"))
        return run(paths, options);
    g_print("headroom %s\n", HR_VERSION);
    return EXIT_SUCCESS;
}
