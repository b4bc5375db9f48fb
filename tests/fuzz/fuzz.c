/* libFuzzer's entry to each parser. HEADROOM_FUZZ names the target; without it they are listed. */
#include "fuzz.h"

#include "base/parallel.h"
#include "platform/library.h"
#include "report/features.h"

#include <stdio.h>
#include <unistd.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *data, gsize size);

static const FuzzTarget *chosen;

const char *fuzz_save(const char *path, const char *text, gsize size)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (unlink(path) != 0)
        g_mkdir_with_parents(folder, 0700);
    g_assert(g_file_set_contents_full(path, text, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

void fuzz_save_parts(const char *const *paths, const char *text)
{
    for (; *paths; paths++) {
        gsize length = paths[1] ? strcspn(text, "\f") : strlen(text);
        fuzz_save(*paths, text, length);
        text += length + (text[length] != '\0');
    }
}

HrPlatform *fuzz_platform(void)
{
    static const char curves[] = "{\"50\": [[1, 90], [80, 200]], \"100\": [[0, 88], [99, 170]]}";
    static HrPlatform *platform;
    if (!platform)
        platform = hr_platform_find(fuzz_save("small.json", curves, strlen(curves)), 2, NULL);
    return platform;
}

/* As a saved analysis does, which reads as much as the window but loads no library of platforms. */
HrPlan *fuzz_read(const char *path, const HrOptions *options)
{
    HrRequest request = {path, options, .uses = HR_NEED_ANYTHING, .manner = HR_OPEN_AS_SAVED,
                         .platforms = {fuzz_platform(), fuzz_platform()}};
    return hr_plan_new(&request, NULL, NULL);
}

void fuzz_build_tables(const HrQuery *query)
{
    for (const HrFeature *feature = hr_features(); feature->name; feature++)
        if (feature->table) {
            HrTable *table = hr_table_build(feature->table, query, NULL);
            g_clear_pointer(&table, hr_table_free);
        }
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    const char *name = g_getenv("HEADROOM_FUZZ");
    const FuzzTarget *const lists[] = {fuzz_run_targets, fuzz_setting_targets};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const FuzzTarget *target = lists[i]; target->name; target++)
            if (!name)
                puts(target->name);
            else if (g_str_equal(name, target->name))
                chosen = target;
    if (!chosen)
        exit(name != NULL);

    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    hr_set_jobs(1);
    return 0;
}

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    g_autofree char *text = g_malloc0(size + 1);
    memcpy(text, data, size);
    chosen->run(text, size);
    return 0;
}
