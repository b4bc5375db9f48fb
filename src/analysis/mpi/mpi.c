/* Lists the MPI area's tables, and gathers its findings. */
#include "analysis/mpi/mpi.h"

#include "analysis/mpi/matrix.h"

gboolean hr_mpi_find(const HrQuery *query, GPtrArray *findings, GError **error)
{
    const HrRecording *recording = query->run->recording;
    return (!hr_recording_has(recording, HR_NEED_COMPUTING) ||
            hr_efficiency_find(query, findings, error)) &&
           (!hr_recording_has(recording, HR_NEED_CALLS) || hr_waits_find(query, findings, error));
}

static const HrTableKind tables[] = {
    {"efficiency", N_("POP’s load balance, communication and parallel efficiency"),
     HR_NEED_COMPUTING, hr_efficiency_table},
    {"waits", N_("Time lost to late senders and at collective calls, by call site"), HR_NEED_CALLS,
     hr_waits_table, hr_waits_select},
    {"messages", N_("Messages and bytes between each two ranks"), HR_NEED_MESSAGES, hr_matrix_table,
     hr_matrix_select, HR_TABLE_UNREPORTED},
    {NULL},
};

const HrArea hr_mpi_area = {tables};
