#include "analysis/predict/inputs.h"

#include "analysis/predict/prediction.h"
#include "analysis/program/program.h"
#include "platform/library.h"

const HrOption hr_predict_options[] = {
    {"on", "PLATFORM", N_("Predict for the memory of this platform")},
    {"on-clock", "GHZ", N_("The clock of that platform’s curves, if they are in cycles")},
    {"reorder-buffer", "N", N_("The instructions that the core’s reorder buffer holds")},
    {"ipc-max", "N", N_("The most instructions that the core completes in a cycle")},
    {"llc-cycles", "N", N_("The latency of a hit in the last-level cache, in cycles")},
    {"miss-registers", "N", N_("The cache misses that the core can have under way")},
    {NULL},
};

const HrCoreParameter hr_core_parameters[HR_CORE_PARAMETERS] = {
    {"reorder-buffer", N_("Reorder buffer"), G_STRUCT_OFFSET(HrCore, reorder_buffer), 1, 10000},
    {"ipc-max", N_("Highest IPC"), G_STRUCT_OFFSET(HrCore, ipc_max), 0.1, 100},
    {"llc-cycles", N_("Last-level cache cycles"), G_STRUCT_OFFSET(HrCore, llc_cycles), 1, 10000},
    {"miss-registers", N_("Miss registers"), G_STRUCT_OFFSET(HrCore, miss_registers), 1, 10000},
};

HrPlatform *hr_predict_own_platform(HrRun *run, GError **error)
{
    if (!hr_run_require_memory(run, TRUE, error))
        return NULL;

    HrSums sums[HR_CURVED_MEMORIES] = {0};
    const GPtrArray *sockets = hr_run_series(run, HR_ROWS_SOCKETS);
    HrMemoryKind most = ((const HrSeries *)sockets->pdata[0])->row.memory;
    for (guint i = 0; i < sockets->len; i++) {
        const HrSeries *series = sockets->pdata[i];
        HrSums *sum = &sums[series->row.memory];
        hr_series_sum(series, 0, HR_TIME_END, sum);
        if (sum->integral[HR_METRIC_BANDWIDTH] > sums[most].integral[HR_METRIC_BANDWIDTH])
            most = series->row.memory;
    }
    return run->models[most]->platform;
}

gboolean hr_predict_require_target(const HrQuery *query, GError **error)
{
    return hr_query_get(query, "on", NULL) ||
           hr_fail(error, HR_ERROR_USAGE,
                   _("Choose the platform whose memory to predict for.\nGive it with --on."));
}

HrPlatform *hr_predict_target(const HrQuery *query, HrPlatform *own, GError **error)
{
    const char *spec = hr_query_get(query, "on", NULL);
    double clock_ghz = 0;
    if (!hr_query_number(query, "on-clock", HR_MIN_CLOCK_GHZ, HR_MAX_CLOCK_GHZ, &clock_ghz, error))
        return NULL;

    /* The run's own curves need no second clock. */
    g_autofree char *path = g_canonicalize_filename(spec, NULL);
    if (clock_ghz == 0 && g_strcmp0(path, own->spec) == 0)
        return hr_platform_ref(own);

    g_autoptr(GError) problem = NULL;
    HrPlatform *target = hr_platform_find(spec, clock_ghz, &problem);
    if (!target) {
        g_autoptr(GString) message = g_string_new(problem->message);
        g_string_replace(message, " --clock", " --on-clock", 0);
        g_set_error_literal(error, problem->domain, problem->code, message->str);
    }
    return target;
}

gboolean hr_predict_core(const HrQuery *query, const HrPlatform *own, HrCore *core, GError **error)
{
    *core = own->core;
    core->source = NULL;
    for (guint i = 0; i < HR_CORE_PARAMETERS; i++) {
        const HrCoreParameter *parameter = &hr_core_parameters[i];
        if (!hr_query_number(query, parameter->option, parameter->min, parameter->max,
                             hr_core_value(core, i), error))
            return FALSE;
    }
    return TRUE;
}

gboolean hr_predict_require_counters(const HrRun *run, GError **error)
{
    const HrProgram *program = hr_program_get(run->recording);
    const char *lacking[4] = {NULL};
    guint n = 0;
    if (!program || !program->has_instructions)
        lacking[n++] = "PAPI_TOT_INS";
    if (!program || !program->has_cycles)
        lacking[n++] = "PAPI_TOT_CYC";
    if (!program || !program->has_misses)
        lacking[n++] = "PAPI_L3_TCM";

    g_autofree char *names = g_strjoinv(", ", (char **)lacking);
    return n == 0 ||
           hr_fail(error, HR_ERROR_MISSING,
                   _("A prediction needs instructions, cycles and last-level cache misses, and %s "
                     "lacks %s. Put PAPI_TOT_INS, PAPI_TOT_CYC and PAPI_L3_TCM in one <set> under "
                     "<counters><cpu> in extrae.xml, and record again."),
                   run->trace->name, names);
}
