/* Tells from an MPI call's name how it depends on other ranks. */
#include "analysis/mpi/links.h"

/* The first that matches counts. */
static const struct {
    const char *pattern;
    HrCallKind kind;
} patterns[] = {
    {"MPI_Init", HR_CALL_INIT},
    {"MPI_Init_thread", HR_CALL_INIT},
    {"MPI_Finalize", HR_CALL_FINALIZE},
    {"MPI_Send", HR_CALL_SEND},
    {"MPI_Ssend", HR_CALL_SEND},
    {"MPI_Rsend", HR_CALL_SEND},
    {"MPI_Recv", HR_CALL_RECEIVE},
    {"MPI_Sendrecv*", HR_CALL_EXCHANGE},
    {"MPI_*robe", HR_CALL_PROBE},
    {"MPI_Wait*", HR_CALL_COMPLETE},
    {"MPI_Test*", HR_CALL_COMPLETE},
    {"MPI_Request_get_status", HR_CALL_COMPLETE},
    {"MPI_File_*_all", HR_CALL_UNNAMED_IO},
    {"MPI_File_*_all_*", HR_CALL_UNNAMED_IO},
    {"MPI_File_*_ordered*", HR_CALL_UNNAMED_IO},
    {"MPI_File_open", HR_CALL_UNNAMED_IO},
    {"MPI_File_close", HR_CALL_UNNAMED_IO},
    {"MPI_File_*", HR_CALL_IO},
    {"MPI_Comm_create*", HR_CALL_UNNAMED},
    {"MPI_Comm_dup*", HR_CALL_UNNAMED},
    {"MPI_Comm_split*", HR_CALL_UNNAMED},
    {"MPI_Cart_create", HR_CALL_UNNAMED},
    {"MPI_Cart_sub", HR_CALL_UNNAMED},
    {"MPI_*raph_create*", HR_CALL_UNNAMED},
    {"MPI_Intercomm_*", HR_CALL_UNNAMED},
    {"MPI_Win_create", HR_CALL_UNNAMED},
    {"MPI_Win_allocate*", HR_CALL_UNNAMED},
    {"MPI_Win_free", HR_CALL_UNNAMED},
    {"MPI_Win_fence", HR_CALL_UNNAMED},
    {"MPI_All*", HR_CALL_ALL},
    {"MPI_Barrier", HR_CALL_ALL},
    {"MPI_Reduce_scatter*", HR_CALL_ALL},
    {"MPI_Bcast", HR_CALL_FROM_ONE},
    {"MPI_Scatter*", HR_CALL_FROM_ONE},
    {"MPI_Reduce", HR_CALL_TO_ONE},
    {"MPI_Gather*", HR_CALL_TO_ONE},
};

static HrCallKind kind_of(const HrSite *site)
{
    for (guint i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i].pattern, site->name))
            return patterns[i].kind;
    if (!site->collective)
        return HR_CALL_LOCAL;
    return g_str_has_prefix(site->name, "MPI_I") ? HR_CALL_STARTED : HR_CALL_SOME;
}

static gpointer kinds_new(gconstpointer from, guint number, GCancellable *cancellable,
                          GError **error)
{
    const HrNames *names = from;
    guint8 *kinds = g_malloc(names->sites.n + 1);
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    for (guint32 i = 0; i < names->sites.n; i++) {
        const HrSite *site = &names->sites.at[i];
        const guint8 *first = g_hash_table_lookup(firsts, site->name);
        kinds[i] = first ? *first : kind_of(site);
        g_hash_table_insert(firsts, (gpointer)site->name, &kinds[i]);
    }
    return kinds;
}

const guint8 *hr_call_kinds(HrRun *run)
{
    static const HrCached kinds = {kinds_new, g_free};
    return hr_cache_get(run->cache, &kinds, 0, run->recording->names, NULL, NULL);
}
