/* Puts a disordered trace's events and states in time order, holding few of them if few are out of
 * place. It sees the same batches twice. */
#pragma once

#include "import/paraver/scan.h"

typedef struct HrReorder HrReorder;

HrReorder *hr_reorder_new(void);
void hr_reorder_free(HrReorder *reorder);

/* The first pass, and its end. */
void hr_reorder_survey(HrReorder *reorder, const HrBatch *batch);
void hr_reorder_rewind(HrReorder *reorder);

/* The second pass; NULL ends it. After each, call hr_reorder_next() until it gives FALSE. Its batch
 * lasts until the next call. Equal times keep the file's order. */
void hr_reorder_put(HrReorder *reorder, const HrBatch *batch);
gboolean hr_reorder_next(HrReorder *reorder, HrBatch *batch);
