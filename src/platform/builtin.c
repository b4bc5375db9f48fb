/* Looks up the data files in the program's GResource. */
#include "platform/builtin.h"

#include "curves/platform-data.h"
#include "platform/fields.h"

#define PREFIX "/io/github/headroom/Headroom/hardware/"

/* The files are then looked up globally: while another thread registers resources, GLib 2.74 can
 * give NULL for this one. */
static void register_files(void)
{
    static gsize registered;
    if (g_once_init_enter(&registered)) {
        hr_platform_data_register_resource();
        g_once_init_leave(&registered, TRUE);
    }
}

const char *hr_builtin_text(const char *path)
{
    register_files();
    g_autofree char *full = g_strconcat(PREFIX, path, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(full, 0, NULL);

    /* The files are not compressed, so their bytes are the program's own, and end in a zero. */
    return bytes ? g_bytes_get_data(bytes, NULL) : NULL;
}

GStrv hr_builtin_platform_ids(void)
{
    register_files();
    GStrv ids = g_resources_enumerate_children(PREFIX "platforms", 0, NULL);
    for (GStrv id = ids; *id; id++)
        *strrchr(*id, '.') = '\0';
    hr_sort_names(ids);
    return ids;
}
