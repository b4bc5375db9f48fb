/* What happened in a run, as one pass over its file collected it. It does not depend on the
 * platform, so the wizard reads the file once. Shared by reference, and not changed once read. */
#pragma once

#include "model/accesses.h"
#include "model/activity.h"
#include "model/readings.h"

struct HrRecording {
    HrInput *input;
    HrMapping *mapping;  /* the one that it was read with */
    gboolean spares;     /* the mapping's unused counters were read too, so that it can be edited */
    guint64 end;         /* the input's duration or its last record, whichever is later */
    gboolean *is_reader; /* by program: it only reads counters, and is left out of the analyses */
    HrNeeds contents;    /* what it holds of HR_NEED_ANYTHING */
    /* Above 0 if the threads do not stand for cores but share so many: a simulator's tasks, or
     * threads that come and go. */
    guint shared_cores;
    gboolean summarised; /* some of it was recorded without single calls or short computations */
    HrNotices *notices;

    HrNames *names;
    HrReadings *readings;
    HrActivity *activity; /* NULL if it was not wanted, or the format has none */
    HrAccesses *accesses; /* NULL without HR_NEED_ACCESSES in the contents */
};

/* An empty one, and having its input's importer fill it. */
HrRecording *hr_recording_new(HrInput *input, const HrMapping *mapping, gboolean spares);
gboolean hr_recording_read(HrRecording *recording, HrNeeds wanted, HrProgress *progress,
                           GError **error);
/* Empties it again, for an importer that has to start over. */
void hr_recording_reset(HrRecording *recording);
HrRecording *hr_recording_ref(HrRecording *recording);
void hr_recording_unref(HrRecording *recording);

static inline gboolean hr_recording_has(const HrRecording *recording, HrNeeds all)
{
    return (recording->contents & all) == all;
}

/* Fails with HR_ERROR_MISSING, saying how to record it, if the contents lack any of `needs`. */
gboolean hr_recording_require(const HrRecording *recording, HrNeeds needs, GError **error);
/* Adds a notice of `text`, followed by how to record what it is about. */
void hr_recording_advise(const HrRecording *recording, HrNeeds lacking, HrNotices *notices,
                         const char *kind, const char *text);
/* Always fails, with the reason why that mapping finds no traffic; `causes` may be NULL. */
gboolean hr_recording_lacks_traffic(const HrRecording *recording, const HrMapping *mapping,
                                    const HrNotices *causes, GError **error);

/* The number of ranks that are not counter readers. */
guint hr_recording_ranks(const HrRecording *recording);

/* Corrects a mapping by what the counters read. Leaves out the counters that read a socket a second
 * time (sub-NUMA clustering), marks dead channels and counts the live ones. Sockets that the user
 * stated stay. Where the readings do not tell, the cores of `platforms` (the user's choice; each
 * may be NULL) do; where those do not either, it sets the mapping's `doubt`. Call it again after
 * any of the three has changed. */
void hr_mapping_refine(HrMapping *mapping, const HrRecording *recording,
                       HrPlatform *const platforms[HR_CURVED_MEMORIES]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrRecording, hr_recording_unref)
