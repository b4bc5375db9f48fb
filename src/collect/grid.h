/* The samples of a measurement, and the curves through them. */
#pragma once

#include "collect/crew.h"
#include "platform/platform.h"

#define HR_GRID_MIXES 6  /* of loads and stores; each gives a curve */
#define HR_GRID_LOADS 17 /* from none to full; each gives a point */
#define HR_GRID_SAMPLES 17

typedef struct {
    HrCrewSample samples[HR_GRID_SAMPLES];
    guint n;
} HrGridPoint;

typedef struct {
    HrGridPoint points[HR_GRID_MIXES][HR_GRID_LOADS];
} HrGrid;

/* A nameless platform with each curve as far as it has samples, which may be none. It has the
 * clock, and what the samples tell of the measurement. Bandwidth is the controllers' if that agrees
 * with the threads' own count; a notice says if it does not. */
HrPlatform *hr_grid_platform(const HrGrid *grid);
