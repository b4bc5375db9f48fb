/* libFuzzer's entry to each parser written here. HEADROOM_FUZZ names the parser; run.sh runs them.
 */
#include "analysis/flow/efg.h"
#include "analysis/scope/needs.h"
#include "base/parallel.h"
#include "import/open.h"
#include "import/paraver/trace.h"
#include "import/perf/perf-line.h"
#include "import/text/chunks.h"
#include "paraver/convert.h"
#include "platform/library.h"
#include "platform/mapping-file.h"
#include "platform/topology.h"
#include "report/features.h"

#include <unistd.h>

/* Larger headers are valid, but only make each run slow. */
#define MAX_OBJECTS 2000
#define MAX_REPLAYED 10000

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size);

/* run.sh starts each fuzzer in a folder of its own, beside the sample's labels as input.pcf. */
static const char *save(const char *name, const char *text, gsize size)
{
    unlink(name);
    g_assert(g_file_set_contents_full(name, text, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return name;
}

static void ask_everything(HrRun *run)
{
    g_autoptr(HrQuery) query = hr_query_new_full(run);
    for (const HrFeature *feature = hr_features(); feature->name; feature++)
        if (feature->table) {
            HrTable *table = hr_table_build(feature->table, query, NULL);
            g_clear_pointer(&table, hr_table_free);
        }
}

static void analyse(const char *path, gsize variant)
{
    static HrPlatform *platform;
    static const char curves[] = "{\"50\": [[1, 90], [80, 200]], \"100\": [[0, 88], [99, 170]]}";
    if (!platform)
        platform = hr_platform_find(save("small.json", curves, strlen(curves)), 2, NULL);

    /* As the window opens it, which reads the most. */
    HrRequest request = {path, .uses = HR_NEED_ANYTHING, .manner = HR_OPEN_ASKING};
    g_autoptr(HrPlan) plan = hr_plan_new(&request, NULL, NULL);
    if (!plan || plan->recording->input->n_threads > MAX_OBJECTS)
        return;
    if (!hr_mapping_check_sum(plan->mapping, NULL))
        hr_mapping_state_sockets(plan->mapping, 2);
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        hr_plan_choose(plan, memory, platform);
    HrRun *run = hr_plan_run(plan, NULL);
    if (!run)
        return;
    ask_everything(run);
    HrConverted *converted = hr_convert(
        run, "output.prv", &(HrConvertOptions){variant & 1, variant >> 1 & 1}, NULL, NULL);
    g_clear_pointer(&converted, hr_converted_free);
    unlink("output.prv");
}

static void fuzz_prv(char *text, gsize size)
{
    hr_chunks_set_size(size % 3 ? 4096 : 50);
    g_autoptr(HrTrace) trace = hr_trace_open(save("input.prv", text, size), NULL);
    if (trace && trace->input.n_threads + trace->input.n_nodes <= MAX_OBJECTS)
        analyse(trace->input.path, size);
}

/* A trace without records, which has that .pcf or .row. */
static HrTrace *open_beside(const char *stem, const char *suffix, const char *text, gsize size)
{
    static const char header[] = "#Paraver (d):9_ns:4(1,1,1,1):1:1(1:1)\n";
    g_autofree char *companion = g_strconcat(stem, suffix, NULL),
                    *path = g_strconcat(stem, ".prv", NULL);
    save(companion, text, size);
    return hr_trace_open(save(path, header, strlen(header)), NULL);
}

static void fuzz_pcf(char *text, gsize size)
{
    g_autoptr(HrTrace) trace = open_beside("labelled", ".pcf", text, size);
    if (!trace)
        return;
    g_autoptr(HrMapping) mapping = hr_mapping_new(trace->input.counters, NULL, NULL);
    g_assert(mapping != NULL);

    for (guint i = 0; i < trace->labels->value_tables->len; i++) {
        GHashTableIter iter;
        g_hash_table_iter_init(&iter, trace->labels->value_tables->pdata[i]);
        for (gpointer label; g_hash_table_iter_next(&iter, NULL, &label);) {
            guint line = 0;
            g_free(hr_label_function(label));
            g_free(hr_label_source(label, &line));
        }
    }
}

static void fuzz_row(char *text, gsize size)
{
    g_autoptr(HrTrace) trace = open_beside("named", ".row", text, size);
    const char *label = trace ? hr_trace_row_label(trace, "NODE", size % 4) : NULL;
    g_assert(!label || g_utf8_validate(label, -1, NULL));
}

static void fuzz_curves(char *text, gsize size)
{
    const char *name = *text == '{'   ? "curves.json"
                       : *text == '<' ? "curves.xml"
                       : *text == 'r' ? "curves.csv"
                                      : "bwlat_100.txt";
    g_autoptr(HrPlatform) platform = hr_platform_find(save(name, text, size), 2, NULL);
    if (!platform)
        return;

    g_autoptr(HrCurveModel) model = hr_curve_model_new(platform, size % 2);
    for (guint step = 0; step < 50; step++) {
        double bandwidth = hr_platform_peak(platform) * step / 45;
        HrLoad load =
            hr_curve_model_load(model, hr_curve_model_nearest(model, 2.0 * step), bandwidth);
        g_assert(load.stress >= 0 && load.stress <= 1 && isfinite(load.latency));
        g_assert(isfinite(hr_curve_model_worst_latency(model, bandwidth)));
    }
}

static void fuzz_perf(char *text, gsize size)
{
    analyse(save("perf.txt", text, size), 0);
    hr_perf_line_parse(text, size, &(HrPerfLine){0});
}

/* The seeds decide which tool's parser is reached. */
static void fuzz_counters(char *text, gsize size)
{
    analyse(save("counters.txt", text, size), size);
}

/* The text is cut at form feeds into a recording's files. */
static void fuzz_recording(char *text, gsize size)
{
    static const char *const names[] = {"rank-0.hrec",          "rank-0.code.txt.gz",
                                        "rank-0.faults.txt.gz", "rank-0.allocations",
                                        "rank-0.sites",         "rank-1.hrec"};
    g_auto(GStrv) parts = g_strsplit(text, "\f", G_N_ELEMENTS(names));
    g_mkdir_with_parents("run", 0700);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename("run", names[i], NULL);
        const char *part = i < g_strv_length(parts) ? parts[i] : "";
        save(path, part, strlen(part));
    }
    analyse("run", size);
}

static gboolean count_call(const char *line, gpointer count)
{
    return ++*(guint *)count < MAX_REPLAYED;
}

static void fuzz_efg(char *text, gsize size)
{
    g_autoptr(HrEfg) efg = hr_efg_parse(text, size, "input.efg", NULL);
    for (guint rank = 0; efg && rank < 3; rank++)
        hr_efg_replay(efg, rank, count_call, &(guint){0}, NULL);
}

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    static const struct {
        const char *name;
        void (*run)(char *text, gsize size);
    } parsers[] = {{"prv", fuzz_prv},
                   {"pcf", fuzz_pcf},
                   {"row", fuzz_row},
                   {"curves", fuzz_curves},
                   {"perf", fuzz_perf},
                   {"efg", fuzz_efg},
                   {"recording", fuzz_recording},
                   {"perf-stat", fuzz_counters},
                   {"pcm", fuzz_counters},
                   {"likwid", fuzz_counters},
                   {"uprof", fuzz_counters},
                   {"mess", fuzz_counters},
                   {"cockpit", fuzz_counters}};

    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    hr_set_jobs(1);
    g_autofree char *text = g_malloc0(size + 1);
    memcpy(text, data, size);
    for (gsize i = 0; i < G_N_ELEMENTS(parsers); i++)
        if (g_strcmp0(g_getenv("HEADROOM_FUZZ"), parsers[i].name) == 0)
            parsers[i].run(text, size);
    return 0;
}
