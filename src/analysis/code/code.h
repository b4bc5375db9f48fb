/* The tables that say which code ran under what load. */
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

/* What a row of a table of code stands for. A band's row has HR_NO_GROUP. */
typedef struct {
    guint32 group;
    HrGrouping grouping;
    guint band;
    HrShape shape;
} HrCodeRow;

HrCodeRow hr_code_row(const HrTable *table, gsize row);

/* The top rows of the table `code-by-function`. */
HrTable *hr_hot_spots_table(const HrQuery *query, GError **error);

/* The tables `own-reads`, `ranks` and `worst-moments`. */
HrTable *hr_own_reads_table(const HrQuery *query, GError **error);
HrTable *hr_ranks_table(const HrQuery *query, GError **error);
HrSelection *hr_ranks_select(const HrQuery *query, const HrTable *table, gsize row);
HrTable *hr_worst_moments_table(const HrQuery *query, GError **error);
HrSelection *hr_worst_moments_select(const HrQuery *query, const HrTable *table, gsize row);

/* For each selected thread, the selected times at which its memory was in each band. On a whole
 * node, the highest band of any socket counts. */
typedef struct {
    GArray **thread_spans[HR_N_BANDS]; /* as hr_profile_new() takes them */
    GHashTable *by_series;
} HrBandTimes;

HrBandTimes *hr_band_times_new(const HrScope *scope, GError **error);
void hr_band_times_free(HrBandTimes *times);

/* The scope's selection, narrowed so that every thread in it is in that band throughout. Where
 * memories are in it at different times, that leaves the one whose threads spent longest there: in
 * the code that hr_groups_mark() marked, unless `marks` is NULL. NULL where hr_band_times_new()
 * fails. */
HrSelection *hr_band_select(const HrScope *scope, HrBand band, HrGrouping grouping,
                            const guint32 *marks);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrBandTimes, hr_band_times_free)
