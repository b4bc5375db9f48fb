/* The tables that say which code ran under what load: `mpi`, `call-sites`, `computations`,
 * `functions`, `openmp`, `lines` and `code-by-band`. */
#pragma once

#include "analysis/code/profile.h"
#include "analysis/memory/bands.h"
#include "base/table.h"

extern const HrArea hr_code_area;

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
