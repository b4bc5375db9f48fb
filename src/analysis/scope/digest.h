/* Sums over the selected threads and times, without walking all that is selected. On a long run, a
 * first walk leaves a digest: the sums of each part of the threads in each step of time. A
 * selection adds up the steps that it holds whole, and walks only the rest. */
#pragma once

#include "analysis/scope/scope.h"
#include "base/cache.h"

/* Tells the walker of one part where to add. */
typedef struct {
    guint first, end; /* the part's threads, of which only the selected are to be walked */
    guint8 *sums;     /* NULL where the digest has them already */
    HrSpan current;   /* the times for which that holds */

    const struct HrDigestPart *part;
    guint64 *reach;
} HrSummer;

void hr_summer_move(HrSummer *summer, guint64 time);

/* Whether to add something that begins at that time. If not, the walker may skip all that begins
 * before `current.to`. */
static inline gboolean hr_summer_takes(HrSummer *summer, guint64 begin)
{
    if (G_UNLIKELY(begin < summer->current.from || begin >= summer->current.to))
        hr_summer_move(summer, begin);
    return summer->sums != NULL;
}

/* Says up to when the selection matters to what was just added, if that can be past its step. */
static inline void hr_summer_reach(HrSummer *summer, guint64 end)
{
    *summer->reach = MAX(*summer->reach, end);
}

/* For a walker that cuts at the steps' edges: the parts of the spans that it takes, which may
 * touch. */
GArray *hr_summer_spans(HrSummer *summer, const GArray *spans);

typedef struct {
    HrCached cached; /* HR_DIGESTS */
    void (*walk)(const HrScope *scope, HrSummer *summer, gconstpointer data);
    void (*add)(gpointer sums, gconstpointer more, gsize bytes);
    gboolean whole_ranks; /* no part may divide a rank's threads */
} HrSumKind;

gpointer hr_digest_new(gconstpointer job, guint number, GCancellable *cancellable, GError **error);
#define HR_DIGESTS                                                                                 \
    {                                                                                              \
        hr_digest_new, g_atomic_rc_box_release                                                     \
    }

/* Sums start zeroed. They are so many bytes that all threads share, and then so many for each. */
typedef struct {
    const HrSumKind *kind;
    gconstpointer data;
    gsize shared, each;
    guint number; /* tells it from the kind's other sums, or is HR_NO_DIGEST */
    guint tracks; /* a bit for each that is walked, and HR_N_TRACKS for the samples */
} HrSumming;

#define HR_NO_DIGEST G_MAXUINT

/* Works on all cores, with a result that does not depend on their number. Free it with g_free().
 * Fails only when cancelled. */
gpointer hr_scope_sum(const HrScope *scope, const HrSumming *summing, GError **error);

/* For tests: the bytes that a digest may take for each slice that it sums. 0 makes none. */
void hr_digests_set_density(double bytes);
