/* Parsing one chunk into the batches that a scan's consumers asked for. */
#pragma once

#include "base/list.h"
#include "import/paraver/lines.h"
#include "import/paraver/scan.h"

typedef struct {
    guint64 key; /* the type, in the form in which it is read from a line */
    guint32 consumer, tag;
    guint32 next; /* another want in the same bucket, from 1; 0 for none */
} HrWant;

/* What to take from the records. */
typedef struct {
    const HrTrace *trace;
    guint n_consumers;
    guint loss_consumers; /* a bit for each with HR_SCAN_LOSSES */
    HrScanFlags flags;    /* of all consumers together */
    GArray *list;         /* HrWant */
    guint32 *buckets;     /* each one's first want, from 1 */
    guint shift;
} HrWants;

void hr_wants_add(HrWants *wants, guint consumer, guint32 type, guint32 tag);

/* Builds the buckets, once all wants are added. */
void hr_wants_seal(HrWants *wants);

/* One worker's results for its current chunk. Start it zeroed. */
typedef struct {
    HrLines lines;
    HR_LIST(HrEvent) events[HR_PIPELINE_LANES]; /* per consumer */
    HR_LIST(HrState) states;
    HR_LIST(HrMessage) messages;
    gsize n_lines;
    gsize n_malformed, first_malformed; /* the line within the chunk, from 0 */
    guint64 latest;                     /* among the records parsed */
    guint64 last_begin, last_end;       /* of the last record, parsed or not; 0 if there is none */
} HrRecords;

void hr_records_parse(HrRecords *records, const HrWants *wants, const HrChunk *chunk);
void hr_records_clear(HrRecords *records);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrRecords, hr_records_clear)
