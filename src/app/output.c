/* Chooses where the Paraver trace goes, and writes it. */
#include "app/output.h"

#include "analysis/scope/placement.h"
#include "import/inputs.h"
#include "import/paraver/trace.h"

#include <glib/gstdio.h>

char *hr_results_folder(const HrInput *input)
{
    g_autofree char *own = g_path_get_dirname(input->path);
    const char *documents = g_get_user_special_dir(G_USER_DIRECTORY_DOCUMENTS);
    gboolean hidden = input->synthetic && g_str_has_prefix(own, g_get_user_cache_dir());
    const char *folders[] = {hidden ? NULL : own, documents};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++)
        if (folders[i] && g_access(folders[i], W_OK | X_OK) == 0)
            return g_strdup(folders[i]);
    return g_strdup(g_get_home_dir());
}

void hr_output_set_path(HrOutput *output, const HrInput *input, const char *path)
{
    g_autofree char *folder = hr_results_folder(input);
    g_autofree char *target = hr_convert_target(input, path ? path : folder);
    g_free(output->path);
    output->path = g_canonicalize_filename(target, NULL);
}

char *hr_output_endangered(const HrOutput *output)
{
    if (hr_input_is_result(output->path))
        return NULL;

    /* Labels without a .prv may be those of a gzipped trace. */
    g_autofree char *stem = hr_trace_stem(output->path);
    for (const char *const *suffix = (const char *[]){".prv", ".pcf", ".row", NULL}; *suffix;
         suffix++) {
        g_autofree char *path = g_strconcat(stem, *suffix, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_filename_display_name(path);
    }
    return NULL;
}

HrConverted *hr_output_write(const HrOutput *output, const HrQuery *query, HrProgress *progress,
                             GError **error)
{
    hr_progress_stage(progress, _("Writing the Paraver trace"), 1);
    g_autoptr(HrPlacement) placement =
        output->thread_stress ? hr_placement_new(query, error) : NULL;
    if (output->thread_stress && !placement)
        return NULL;

    g_autoptr(HrQuery) whole = hr_query_copy(query);
    g_autoptr(HrSelection) all = hr_selection_new();
    hr_query_select(whole, all);
    HrConvertOptions options = {output->per_channel, output->keep_original,
                                placement ? hr_placement_series(placement) : NULL, .marked = whole};
    return hr_convert(query->run, output->path, &options, progress, error);
}
