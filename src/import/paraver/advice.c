/* What to change in Extrae's settings to record what a trace lacks. */
#include "import/paraver/collectors.h"

static const struct {
    HrNeeds need;
    const char *text;
} advice[] = {
    {HR_NEED_TRAFFIC,
     N_("To record memory traffic on an Intel Xeon, put <uncore enabled=\"yes\">"
        "UNC_M_CAS_COUNT:RD,UNC_M_CAS_COUNT:WR</uncore> in the <counters> section of extrae.xml, "
        "switch <merge> on, and start the program through extrae-uncore (Extrae 4.0.2 or later). "
        "If the trace has memory counters under other names, give a mapping for them.")},
    {HR_NEED_LINKS, N_("To record them, add to <uncore> in extrae.xml: UNC_UPI_TxL_FLITS:ALL_DATA "
                       "from Ice Lake to Sapphire Rapids, UNC_UPI_TXL_FLITS:ALL_DATA on Skylake "
                       "and Cascade Lake, or UNC_Q_TXL_FLITS_G0:DATA before those.")},
    {HR_NEED_LINES,
     N_("To get them, compile with -g, set <callers enabled=\"yes\"> and its <mpi> in extrae.xml, "
        "and give mpi2prv the program with -e. For Extrae 4.2, also link with -no-pie.")},
    {HR_NEED_CALLS, N_("To record them, load Extrae’s MPI library (libmpitrace.so) and set "
                       "<mpi enabled=\"yes\"> in extrae.xml.")},
    {HR_NEED_COMPUTING,
     N_("Trace the program itself with Extrae, and keep the state records when you filter.")},
    {HR_NEED_FUNCTIONS, N_("To record them, compile with -finstrument-functions and list them in "
                           "<user-functions> in extrae.xml.")},
    {HR_NEED_OPENMP, N_("To record them, load an Extrae library with OpenMP support and set "
                        "<openmp enabled=\"yes\"> in extrae.xml.")},
    {HR_NEED_SAMPLES, N_("To record them, set <sampling enabled=\"yes\"> in extrae.xml.")},
    {HR_NEED_MESSAGES,
     N_("If the program sends any, keep the communication records when you filter the trace.")},
    {HR_NEED_CPUS, N_("<cpu-events> in extrae.xml records them.")},
    {HR_NEED_STALLS,
     N_("Add PAPI_TOT_CYC, CYCLE_ACTIVITY:STALLS_MEM_ANY, CYCLE_ACTIVITY:STALLS_L1D_MISS, "
        "CYCLE_ACTIVITY:STALLS_L2_MISS, CYCLE_ACTIVITY:STALLS_L3_MISS and "
        "EXE_ACTIVITY:BOUND_ON_STORES to a set under <counters> in extrae.xml. On Sapphire Rapids, "
        "the first of those stall counters is called EXE_ACTIVITY:BOUND_ON_LOADS.")},
    {HR_NEED_ACCESSES, N_("Enable <pebs-sampling> and <dynamic-memory> in extrae.xml, or open the "
                          "output of perf script for a run under perf mem record.")},
};

static char *advise_on_counters(HrNeeds lacking)
{
    static const char *const names[] = {"PAPI_TOT_INS", "PAPI_TOT_CYC", "PAPI_L3_TCM"};
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        if (lacking & HR_NEED_INSTRUCTIONS << i)
            g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "", names[i]);
    return g_strdup_printf(_("It lacks %s. Put PAPI_TOT_INS, PAPI_TOT_CYC and PAPI_L3_TCM in one "
                             "<set> under <counters><cpu> in extrae.xml, and record again."),
                           list->str);
}

char *hr_extrae_advise(const HrRecording *recording, HrNeeds lacking)
{
    const char *no_labels = hr_notices_find(recording->input->notices, "no-labels");
    if (lacking & HR_NEED_TRAFFIC && no_labels)
        return g_strdup(no_labels);
    if (lacking & HR_NEED_CALLS && recording->summarised)
        return g_strdup(_("It was recorded in burst mode, which leaves them out. Record it with "
                          "initial-mode=\"detail\" in the <trace> element of extrae.xml."));
    for (guint i = 0; i < G_N_ELEMENTS(advice); i++)
        if (lacking & advice[i].need)
            return g_strdup(_(advice[i].text));
    return advise_on_counters(lacking);
}
