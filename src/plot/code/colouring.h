/* The ways to colour what threads did. Each cuts a thread's time into stretches with a key, and
 * gives every key a colour and a name. None depends on the selection. */
#pragma once

#include "analysis/budget/pieces.h"
#include "analysis/code/groups.h"
#include "plot/shading.h"
#include "plot/timeline.h"

/* From HR_KEY_FIRST on, keys count categories of the budget, functions, calls or steps of IPC. */
enum {
    HR_KEY_COMPUTING, /* with nothing more known, or in the colour of its stress */
    HR_KEY_CALL,
    HR_KEY_COLLECTIVE,
    HR_KEY_FIRST,
};

#define HR_IPC_STEPS 100 /* keys to an instruction per cycle */

/* What the keys of one colouring stand for in one run, which owns this. */
typedef struct {
    guint n;
    guint32 *of_id;     /* the key of each site, computation or region */
    const char **names; /* of the keys of functions and calls */
    guint64 *times;     /* of each, over all threads */
    guint n_leading;
    guint32 leading[HR_N_CATEGORIES]; /* the longest, which get colours of their own */
} HrKeys;

typedef struct {
    HrColourRanks by;
    HrGrouping grouping; /* that names the functions */
    HrQuery *query;      /* of the whole run */
    HrScope *scope;      /* of the times that the budget judges */
    const HrWaits *waits;
    GArray *start_up, *not_traced; /* HrSpan: the rest of the run */
    const HrKeys *keys;
    HrShading shading; /* of stress or IPC */
} HrColouring;

/* By the option `colour-ranks`. Fails if the run cannot give that, or once cancelled. */
HrColouring *hr_colouring_new(const HrQuery *query, GError **error);
void hr_colouring_free(HrColouring *colouring);

/* `row` is a place in the list of threads. */
typedef void (*HrStretchVisitor)(guint row, HrSpan span, guint32 key, gpointer data);

/* Visits the stretches within a window, a thread at a time. The threads rise. It stops early if
 * `cancellable`, which may be NULL, is cancelled. */
void hr_colouring_walk(const HrColouring *colouring, const guint32 *threads, guint n, HrSpan window,
                       GCancellable *cancellable, HrStretchVisitor visit, gpointer data);

/* The same by the budget's categories, whatever the colouring. */
void hr_colouring_walk_budget(const HrColouring *colouring, const guint32 *threads, guint n,
                              HrSpan window, GCancellable *cancellable, HrStretchVisitor visit,
                              gpointer data);

/* A pixel for each key. */
guint32 *hr_colouring_palette(const HrColouring *colouring, const HrStyle *style);

/* Translated. All steps of IPC are "Computing". */
const char *hr_colouring_name(const HrColouring *colouring, guint32 key);

void hr_colouring_legend(const HrColouring *colouring, HrLegend *legend);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrColouring, hr_colouring_free)
