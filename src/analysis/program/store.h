/* The inside of the program's store, shared by the files that fill it. */
#pragma once

#include "analysis/program/program.h"
#include "base/arena.h"
#include "base/extrae.h"
#include "base/interner.h"

#define HR_NO_COUNTS ((HrCounts){NAN, NAN, NAN})

/* The keys that are interned while scanning, and named from the labels afterwards. */
typedef struct {
    guint64 type, value;
    guint64 callers[HR_SITE_FRAMES][2]; /* function and line */
} HrSiteKey;

typedef struct {
    guint64 types; /* the function's event type, then the line's in the low half */
    guint64 function, line;
} HrPlaceKey;

#define HR_KEY_WORDS(Key) (sizeof(Key) / sizeof(guint64))

typedef struct HrCollector HrCollector;

typedef struct {
    HrProgram program;
    HrArena *arena;
    HrCollector *collector; /* NULL once the scan is over */

    guint depths[HR_SITE_FRAMES]; /* of the callers in an HrSiteKey */
    HrInterner sites, places, computations;
    gboolean has_states;
    guint64 garbage_counts;

    HrPlaces *named;
    guint32 *site_of_key; /* several keys can mean one site */
} HrProgramStore;

HrCollector *hr_collector_new(HrProgramStore *store, const HrTrace *trace, HrScan *scan);
void hr_collector_free(HrCollector *collector);

/* Ends whatever is still open on a thread, at `end`. */
void hr_collector_close(HrCollector *collector, guint thread, guint64 end);

/* Fills the program's sites, places and computations from the interned keys. */
void hr_program_name(HrProgramStore *store, const HrLabels *labels);
void hr_program_name_computations(HrProgramStore *store);
