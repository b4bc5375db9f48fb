/* The parts of the Paraver importer that turn Extrae's records into the model. */
#pragma once

#include "import/paraver/extrae.h"
#include "import/paraver/scan.h"
#include "model/activity-builder.h"
#include "model/recording.h"

/* Unless it is inlined first, GCC drops a function that only prefetches. */
#define HR_FETCHER static inline __attribute__((always_inline)) void

typedef struct {
    HrNeeds gives;
    /* Signs up with the scan. Returns its state, or NULL if it keeps none. */
    gpointer (*start)(HrRecording *recording, HrScan *scan);
    void (*finish)(gpointer state, HrRecording *recording); /* after a whole scan; may be NULL */
    GDestroyNotify free;                                    /* may be NULL */
} HrCollector;

extern const HrCollector hr_readings_collector, hr_activity_collector, hr_stalls_collector,
    hr_accesses_collector;

/* advice.c: HrImporter.advise. */
char *hr_extrae_advise(const HrRecording *recording, HrNeeds lacking);

/* spellings.c: the place that two of a trace's labels name. A value of 0 names nothing. */
const HrPlace *hr_labels_place(const HrLabels *labels, HrNames *names, guint32 function_type,
                               guint64 function, guint32 line_type, guint64 line);

/* object-labels.c: the object that the label of a sampled or allocated object names, or 0; and
 * setting the sizes of static objects from the symbol table, if the trace has one. */
guint32 hr_object_from_label(HrAccesses *accesses, const char *label);
void hr_objects_size_symbols(const HrRecording *recording);
