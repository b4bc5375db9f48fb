/* Lists the MPI area's tables and options. */
#include "analysis/mpi/mpi.h"

#include "analysis/mpi/matrix.h"
#include "analysis/mpi/waits.h"

static const HrTableKind tables[] = {
    {"waits", N_("Time that MPI calls waited for other ranks"), HR_NEED_CALLS, hr_waits_table,
     hr_waits_select},
    {"messages", N_("Messages and bytes between each two ranks"), HR_NEED_MESSAGES, hr_matrix_table,
     hr_matrix_select, HR_TABLE_UNREPORTED},
    {NULL},
};

static const HrOption options[] = {
    HR_WITH_STARTUP_OPTION,
    {"waits-by", "site|rank",
     N_("Total the waits by call site, or by the rank that was waited for"), HR_OPTION_CHOICE},
    {NULL},
};

const HrArea hr_mpi_area = {tables, options};
