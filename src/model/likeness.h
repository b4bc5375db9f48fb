/* Whether two streams of readings come from one counter. Two readers of a counter look at it at
 * different instants, but their running sums lie on one rising curve. */
#pragma once

#include "model/readings.h"

typedef enum {
    HR_LIKENESS_UNKNOWN,   /* they agree, but so would two counters under this load */
    HR_LIKENESS_SAME,      /* they agree on an irregular load, more closely than two counters do */
    HR_LIKENESS_DRIFTING,  /* they part steadily, though by less than one reading */
    HR_LIKENESS_DIFFERENT, /* no one curve passes through both */
    HR_N_LIKENESSES,
} HrLikeness;

/* Looks at a bounded number of readings. */
HrLikeness hr_streams_compare(const HrStream *a, const HrStream *b);
