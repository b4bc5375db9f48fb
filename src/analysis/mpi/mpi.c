#include "analysis/mpi/mpi.h"

#include "analysis/mpi/efficiency.h"
#include "analysis/mpi/matrix.h"
#include "analysis/mpi/wait-sites.h"
#include "analysis/program/program.h"

static gboolean find(const HrQuery *query, GPtrArray *findings, GError **error)
{
    return !hr_program_get(query->run->recording) ||
           (hr_efficiency_find(query, findings, error) && hr_waits_find(query, findings, error));
}

static const HrTableKind tables[] = {
    {"efficiency", N_("POP’s load balance, communication and parallel efficiency"), 0,
     hr_efficiency_table},
    {"waits", N_("Time lost to late senders and at collective calls, by call site"), 0,
     hr_waits_table, hr_waits_select},
    {"messages", N_("Messages and bytes between each two ranks"), HR_TABLE_UNREPORTED,
     hr_matrix_table, hr_matrix_select},
    {"ranks", N_("Each rank’s useful time, time in MPI and stress"), HR_TABLE_UNREPORTED,
     hr_ranks_table, hr_ranks_select},
    {NULL},
};

const HrArea hr_mpi_area = {.tables = tables, .find = find};
