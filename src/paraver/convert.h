/* Writing a run's memory metrics as a Paraver trace, with views made for it. */
#pragma once

#include "analysis/memory/series-set.h"
#include "base/table.h"

typedef struct {
    gboolean per_channel;
    gboolean keep_original;

    /* Per thread of the trace, the series whose stress is written on that thread's own row, or
     * NULL for none. The array may be NULL; giving it keeps the original. */
    const HrSeries *const *thread_stress;

    /* Limits the metrics to its from..to, nodes and sockets; NULL for the whole run. */
    const HrSelection *selection;
    /* With the original kept, the query whose budget and iterations are marked on its threads; or
     * NULL. */
    const HrQuery *marked;
} HrConvertOptions;

typedef struct {
    char *trace;        /* absolute path of the .prv */
    GStrv views;        /* and of each .cfg, the stress timeline first */
    HrTable *summary;   /* the table `sockets` or `channels` */
    HrNotices *notices; /* those of the run too */
} HrConverted;

/* Where the output goes: `output` if it names a file (".prv" is added if missing), otherwise
 * NAME.headroom.prv in that folder or, if NULL, beside the trace. */
char *hr_convert_target(const HrInput *input, const char *output);

/* Writes the .prv, .pcf, .row and .cfg files, all or none. Reports into the progress's current
 * stage. */
HrConverted *hr_convert(HrRun *run, const char *target, const HrConvertOptions *options,
                        HrProgress *progress, GError **error);
void hr_converted_free(HrConverted *converted);

/* The .cfg files that exist beside a result trace, the stress timeline first. */
GStrv hr_convert_views(const char *target);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrConverted, hr_converted_free)

#define HR_KEEP_ORIGINAL_OPTION                                                                    \
    {                                                                                              \
        "keep-original", NULL, N_("Keep the program’s own records beside the memory rows"),        \
            .letter = 'k'                                                                          \
    }
