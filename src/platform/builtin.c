#include "platform/builtin.h"

#include "curves/platform-data.h"
#include "platform/fields.h"

#define PREFIX "/io/github/headroom/Headroom/hardware/"

static GResource *resource(void)
{
    static gsize registered;
    if (g_once_init_enter(&registered)) {
        hr_platform_data_register_resource();
        g_once_init_leave(&registered, TRUE);
    }
    return hr_platform_data_get_resource();
}

const char *hr_builtin_text(const char *path)
{
    g_autofree char *full = g_strconcat(PREFIX, path, NULL);
    g_autoptr(GBytes) bytes = g_resource_lookup_data(resource(), full, 0, NULL);

    /* The files are not compressed, so their bytes are the program's own, and end in a zero. */
    return bytes ? g_bytes_get_data(bytes, NULL) : NULL;
}

GStrv hr_builtin_platform_ids(void)
{
    GStrv ids = g_resource_enumerate_children(resource(), PREFIX "platforms", 0, NULL);
    for (GStrv id = ids; *id; id++)
        *strrchr(*id, '.') = '\0';
    hr_sort_names(ids);
    return ids;
}
