/* The pictures that stand with the verdict: on the Overview's first screen, and on a report's first
 * page. */
#pragma once

#include "plot/plot.h"

/* Each is NULL if the run cannot feed it.  */
typedef struct {
    const HrPlotKind *main; /* the run on its curves, or the best that it has in their place */
    const HrPlotKind *sockets, *budget;
} HrFront;

HrFront hr_front_of(const HrQuery *query);
