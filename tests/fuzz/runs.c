/* The fuzz targets for files that tell of a run. */
#include "fuzz.h"

#include "analysis/flow/efg.h"
#include "import/inputs.h"
#include "import/paraver/trace.h"
#include "import/perf/perf-binary.h"
#include "import/perf/perf-line.h"
#include "import/text/chunks.h"
#include "paraver/convert.h"
#include "platform/mapping-file.h"
#include "platform/topology.h"
#include "report/features.h"

#include <unistd.h>

/* Larger headers are valid, but only make each input slow. */
#define MAX_OBJECTS 200
#define MAX_REPLAYED 10000

static gboolean is_small(const HrInput *input)
{
    return input->n_threads + input->n_nodes <= MAX_OBJECTS;
}

/* Through every table, and sometimes the writer, which takes as long again. */
static void analyse(const char *path, const HrOptions *options, gsize variant)
{
    g_autoptr(HrPlan) plan = fuzz_read(path, options);
    if (!plan || !is_small(plan->recording->input))
        return;
    if (!hr_mapping_check_sum(plan->mapping, NULL))
        hr_mapping_state_sockets(plan->mapping, 2);
    HrRun *run = hr_plan_run(plan, NULL);
    if (!run)
        return;
    g_autoptr(HrQuery) query = hr_query_new_full(run);
    fuzz_build_tables(query);
    if (variant >> 2 & 3)
        return;
    HrConverted *converted = hr_convert(
        run, "output.prv", &(HrConvertOptions){variant & 1, variant >> 1 & 1}, NULL, NULL);
    g_clear_pointer(&converted, hr_converted_free);
    unlink("output.prv");
}

/* run.sh puts the labels in input.pcf. */
static HrTrace *open_trace(const char *text, gsize size)
{
    hr_chunks_set_size(size % 3 ? 4096 : 50);
    g_autoptr(HrTrace) trace = hr_trace_open(fuzz_save("input.prv", text, size), NULL);
    return trace && is_small(&trace->input) ? g_steal_pointer(&trace) : NULL;
}

/* The reader alone. The labels are always the same, and so is their mapping. */
static void fuzz_prv(char *text, gsize size)
{
    static HrMapping *mapping;
    g_autoptr(HrTrace) trace = open_trace(text, size);
    if (!trace)
        return;
    if (!mapping)
        mapping = hr_mapping_new(trace->input.counters, NULL, NULL);
    g_autoptr(HrRecording) recording = hr_recording_new(&trace->input, mapping, size % 2);
    hr_recording_read(recording, HR_NEED_ANYTHING | HR_NEED_CPUS, NULL, NULL);
}

static void fuzz_tables(char *text, gsize size)
{
    g_autoptr(HrTrace) trace = open_trace(text, size);
    if (trace)
        analyse(trace->input.path, NULL, size);
}

/* A trace without records, which has that .pcf or .row. */
static HrTrace *open_beside(const char *stem, const char *suffix, const char *text, gsize size)
{
    static const char header[] = "#Paraver (d):9_ns:4(1,1,1,1):1:1(1:1)\n";
    g_autofree char *companion = g_strconcat(stem, suffix, NULL),
                    *path = g_strconcat(stem, ".prv", NULL);
    fuzz_save(companion, text, size);
    return hr_trace_open(fuzz_save(path, header, strlen(header)), NULL);
}

static void fuzz_pcf(char *text, gsize size)
{
    g_autoptr(HrTrace) trace = open_beside("labelled", ".pcf", text, size);
    if (!trace)
        return;
    /* Loading the rules takes far longer than the labels. */
    if (size % 8 == 0)
        hr_mapping_free(hr_mapping_new(trace->input.counters, NULL, NULL));

    for (guint i = 0; i < trace->labels->value_lists->len; i++) {
        const HrValueLabels *values = trace->labels->value_lists->pdata[i];
        for (guint k = 0; k < values->n; k++) {
            g_free(hr_label_function(values->at[k].label));
            g_free(hr_label_source(values->at[k].label, &(guint){0}));
        }
    }
}

static void fuzz_row(char *text, gsize size)
{
    g_autoptr(HrTrace) trace = open_beside("named", ".row", text, size);
    const char *label = trace ? hr_trace_row_label(trace, "NODE", size % 4) : NULL;
    g_assert(!label || g_utf8_validate(label, -1, NULL));
}

static void fuzz_perf(char *text, gsize size)
{
    analyse(fuzz_save("perf.txt", text, size), NULL, 0);
    hr_perf_line_parse(text, size, &(HrPerfLine){0});
}

static void fuzz_elf(char *text, gsize size)
{
    HrPerfIdentity identity = {fuzz_save("program", text, size), "", .before = G_MAXINT64};
    g_autoptr(HrPerfBinary) binary = hr_perf_binary_open(&identity, NULL);
    for (guint i = 0; binary && i < hr_perf_binary_segments(binary)->len; i++) {
        HrPerfSegment segment = g_array_index(hr_perf_binary_segments(binary), HrPerfSegment, i);
        const HrPerfVariable *variable =
            hr_perf_binary_find(binary, segment.address + segment.size / 2);
        if (variable)
            g_free(hr_perf_variable_name(variable));
    }
}

/* The seeds decide which tool's parser is reached. The tables take far longer than the parsers, so
 * only some inputs go through them. */
static void fuzz_counters(char *text, gsize size)
{
    const char *path = fuzz_save("counters.txt", text, size);
    HrInput *input = hr_input_describe(path, NULL, NULL);
    if (input && size % 8 == 0)
        analyse(path, NULL, size / 8);
    g_clear_pointer(&input, hr_input_unref);
}

static void fuzz_recording(char *text, gsize size)
{
    fuzz_save_parts((const char *[]){"run/rank-0.hrec", "run/rank-0.code.txt.gz",
                                     "run/rank-0.faults.txt.gz", "run/rank-0.allocations",
                                     "run/rank-0.sites", "run/rank-1.hrec", NULL},
                    text);
    analyse("run", NULL, size);
}

static void fuzz_join(char *text, gsize size)
{
    fuzz_save_parts((const char *[]){"joined.prv", "joined.row", "run/rank-0.hrec", NULL}, text);
    g_autoptr(HrTrace) trace = hr_trace_open("joined.prv", NULL);
    g_autoptr(HrOptions) options = hr_options_new();
    hr_options_declare(options, hr_open_options);
    if (trace && is_small(&trace->input) && hr_options_set(options, "counters", "run", NULL))
        analyse("joined.prv", options, size);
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

const FuzzTarget fuzz_run_targets[] = {
    {"prv", fuzz_prv},
    {"tables", fuzz_tables},
    {"pcf", fuzz_pcf},
    {"row", fuzz_row},
    {"perf", fuzz_perf},
    {"elf", fuzz_elf},
    {"perf-stat", fuzz_counters},
    {"pcm", fuzz_counters},
    {"likwid", fuzz_counters},
    {"uprof", fuzz_counters},
    {"mess", fuzz_counters},
    {"cockpit", fuzz_counters},
    {"recording", fuzz_recording},
    {"join", fuzz_join},
    {"efg", fuzz_efg},
    {NULL},
};
