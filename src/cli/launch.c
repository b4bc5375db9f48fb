/* Prints links for Paraver's log, and starts the window apart from Paraver. */
#include "cli/conversion.h"

#include "cli/terminal.h"
#include "import/paraver/trace.h"

#include <unistd.h>

/* Paraver makes no link of a path with a space, so such a file gets a second name without one. */
static char *linkable(const char *path, const char *input)
{
    if (!g_getenv("PARAVER_LOADED") || !strchr(path, ' '))
        return g_strdup(path);

    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, input, -1);
    g_autofree char *folder =
        g_strdup_printf("%s/headroom/links/%.12s", g_get_user_cache_dir(), key);
    g_autofree char *name = g_strdelimit(g_path_get_basename(path), " ", '_');
    g_autofree char *link = g_build_filename(folder, name, NULL);
    g_mkdir_with_parents(folder, 0700);
    if (g_file_test(link, G_FILE_TEST_IS_SYMLINK))
        unlink(link);
    return symlink(path, link) == 0 ? g_steal_pointer(&link) : g_strdup(path);
}

void hr_launch_print_links(const HrConverted *converted)
{
    g_autofree char *input = linkable(converted->trace, converted->trace);
    g_autofree char *stem = hr_trace_stem(converted->trace);
    g_autofree char *pcf = g_strconcat(stem, ".pcf", NULL), *row = g_strconcat(stem, ".row", NULL);
    g_free(linkable(pcf, converted->trace));
    g_free(linkable(row, converted->trace));

    hr_terminal_say("%s %s", _("Load the trace first:"), input);
    hr_terminal_say("%s", _("Then any of its views:"));
    for (GStrv view = converted->views; *view; view++) {
        g_autofree char *link = linkable(*view, converted->trace);
        hr_terminal_say("%s", link);
    }
}

static gboolean is_set(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value;
}

char *hr_launch_find_window(void)
{
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY"))
        return NULL;

    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "");
    g_autofree char *beside = g_build_filename(folder, "headroom", NULL);
    return self ? g_find_program_in_path(beside) : NULL;
}

static void detach(gpointer data)
{
    setsid();
}

gboolean hr_launch_window(GStrv argv, GError **error)
{
    /* Paraver waits on its pipes, so the window must not hold them. */
    return g_spawn_async(NULL, argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                         detach, NULL, NULL, error);
}
