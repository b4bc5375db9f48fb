/* The fuzz targets for files that describe a machine or hold a user's choices. They apply to
 * input.prv, a small trace that run.sh makes. */
#include "fuzz.h"

#include "import/inputs.h"
#include "paraver/link.h"
#include "platform/extrae-config.h"
#include "platform/library.h"
#include "platform/machines.h"
#include "platform/topology.h"
#include "report/saved-analysis.h"

static const HrOffer *offer(void)
{
    static HrInput *input;
    if (!input)
        input = hr_input_describe("input.prv", NULL, NULL);
    return input->counters;
}

static void try_platform(const char *path, gsize variant)
{
    HrImport import = {.clock_ghz = variant % 5 ? 2 : 0, .sockets = variant % 3};
    g_autoptr(HrPlatform) platform = hr_platform_read(path, &import, NULL);
    if (!platform)
        return;

    g_free(hr_platform_to_text(platform));
    g_autoptr(HrCurveModel) model = hr_curve_model_new(platform, variant % 2);
    for (guint step = 0; step < 50; step++) {
        double bandwidth = hr_platform_peak(platform) * step / 45;
        HrLoad load =
            hr_curve_model_load(model, hr_curve_model_nearest(model, 2.0 * step), bandwidth);
        g_assert(load.stress >= 0 && load.stress <= 1 && isfinite(load.latency));
        g_assert(isfinite(hr_curve_model_worst_latency(model, bandwidth)));
    }
}

/* The seeds decide whether it is JSON or CSV curves, a platform file, a config or MLC's output. */
static void fuzz_platform_file(char *text, gsize size)
{
    try_platform(fuzz_save("platform", text, size), size);
}

static void fuzz_curve_folder(char *text, gsize size)
{
    fuzz_save_parts(
        (const char *[]){"mess/bwlat_100.txt", "mess/bwlat_50.txt", "mess/plotter.txt", NULL},
        text);
    try_platform("mess", size);
}

static void try_mapping(HrMapping *mapping)
{
    if (!mapping)
        return;
    hr_mapping_check(mapping, NULL);
    g_free(hr_mapping_to_text(mapping));
    hr_mapping_free(mapping);
}

static void fuzz_mapping(char *text, gsize size)
{
    try_mapping(hr_mapping_new_from_text(offer(), text, "mapping.xml", NULL));
}

static void fuzz_rules(char *text, gsize size)
{
    g_autofree char *path = g_build_filename(g_get_user_data_dir(), "headroom/rules/a.xml", NULL);
    fuzz_save(path, text, size);
    try_mapping(hr_mapping_recognise(offer(), NULL));
}

static void fuzz_topology(char *text, gsize size)
{
    static HrMapping *recognised;
    if (!recognised)
        recognised = hr_mapping_recognise(offer(), NULL);
    g_autoptr(HrTopology) topology = hr_topology_read(fuzz_save("node.xml", text, size), NULL);
    g_autoptr(HrMapping) mapping = topology ? hr_mapping_copy(recognised) : NULL;
    if (topology)
        hr_topology_apply(topology, mapping, NULL);
}

/* Key files name other files. None of those may lie outside the fuzzer's folder. */
static gboolean stays_inside(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (GStrv line = lines; *line; line++)
        if (!g_str_has_prefix(*line, "Mapping=<") && !g_str_has_prefix(*line, "Platform=<") &&
            (strpbrk(*line, "/%") || strstr(*line, "..")))
            return FALSE;
    return TRUE;
}

static void fuzz_machine(char *text, gsize size)
{
    static char *path;
    HrPlatform *platforms[HR_CURVED_MEMORIES] = {0};
    if (!path) {
        g_autoptr(HrMapping) mapping = hr_mapping_recognise(offer(), NULL);
        g_assert(hr_machine_remember(offer(), "node", mapping, platforms, NULL));
        g_autofree char *folder = g_strconcat(g_get_user_config_dir(), "/headroom/machines", NULL);
        g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
        path = g_build_filename(folder, g_dir_read_name(listing), NULL);
    }
    if (!stays_inside(text))
        return;
    fuzz_save(path, text, size);
    try_mapping(hr_machine_recall(offer(), "node", platforms, NULL));
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        g_clear_pointer(&platforms[memory], hr_platform_unref);
}

/* It reaches the parser of every option too. */
static void fuzz_saved(char *text, gsize size)
{
    HrViewState state = {0};
    g_autoptr(HrQuery) query =
        stays_inside(text)
            ? hr_saved_analysis_read(fuzz_save("input.headroom", text, size), &state, NULL, NULL)
            : NULL;
    if (query)
        fuzz_build_tables(query);
    g_free(state.view);
}

static void fuzz_extrae(char *text, gsize size)
{
    static HrPlatform *platform;
    if (!platform)
        platform = hr_library_load("xeon-5218-ddr4", NULL);
    hr_extrae_config_write(fuzz_save("extrae.xml", text, size), "output.xml", platform, NULL);
}

static void fuzz_workspaces(char *text, gsize size)
{
    /* Never the user's own. */
    g_autofree char *here = g_get_current_dir();
    g_assert(g_str_equal(here, g_get_home_dir()));
    fuzz_save(".paraver/workspaces.xml", text, size);
    hr_paraver_add_hints(NULL);
}

const FuzzTarget fuzz_setting_targets[] = {
    {"curves", fuzz_platform_file},  {"platform", fuzz_platform_file},
    {"mlc", fuzz_platform_file},     {"curve-folder", fuzz_curve_folder},
    {"mapping", fuzz_mapping},       {"rules", fuzz_rules},
    {"topology", fuzz_topology},     {"machine", fuzz_machine},
    {"saved", fuzz_saved},           {"extrae", fuzz_extrae},
    {"workspaces", fuzz_workspaces}, {NULL},
};
