/* The tables that say which code ran under what load: `mpi`, `call-sites`, `computations`,
 * `functions`, `openmp`, `lines`, `code-by-band`, `own-reads` and `ranks`. */
#pragma once

#include "analysis/code/profile.h"
#include "analysis/memory/bands.h"
#include "base/table.h"

extern const HrArea hr_code_area;

#define HR_OWN_READ_COLUMN                                                                         \
    {                                                                                              \
        "own_read_gb", N_("Own reads"), "GB", HR_COLUMN_REAL, 3, 0,                                \
            N_("What its own misses of the last-level cache read from memory. Prefetches may "     \
               "have read more.")                                                                  \
    }

/* The tables `own-reads` and `ranks`. */
HrTable *hr_own_reads_table(const HrQuery *query, GError **error);
HrTable *hr_ranks_table(const HrQuery *query, GError **error);
HrSelection *hr_ranks_select(const HrQuery *query, const HrTable *table, gsize row);

/* For each selected thread, the selected times at which its memory was in each band. On a whole
 * node, the highest band of any socket counts. */
typedef struct {
    GArray **thread_spans[HR_N_BANDS]; /* as hr_profile_new() takes them */
    GHashTable *by_series;
} HrBandTimes;

HrBandTimes *hr_band_times_new(const HrScope *scope, GError **error);
void hr_band_times_free(HrBandTimes *times);

/* Narrows a selection to the times of one band; NULL where hr_band_times_new() fails. */
HrSelection *hr_band_select(const HrScope *scope, const HrSelection *selection, HrBand band);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrBandTimes, hr_band_times_free)
