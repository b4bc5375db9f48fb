/* The pinned threads of a measurement. One follows a chain of pointers and times it, while the
 * others stream through memory at a set pace. */
#pragma once

#include "collect/seats.h"

typedef struct {
    double gb_s, read_percent;
} HrTraffic;

/* What one short stretch at one load showed. */
typedef struct {
    double latency; /* ns */
    double clock_ghz;
    HrTraffic own;      /* as the threads counted it */
    HrTraffic counted;  /* by the controllers; NAN where they do not tell */
    gboolean disturbed; /* a thread lost its CPU, or other work ran on the socket */
} HrCrewSample;

typedef struct HrCrew HrCrew;

/* Returns once every thread has touched all of its buffer. It borrows both arguments. */
HrCrew *hr_crew_new(const HrHost *host, const HrSeating *seating, GError **error);
void hr_crew_free(HrCrew *crew);

gboolean hr_crew_has_huge_pages(const HrCrew *crew);

/* `stores` is as in hr_sweep_run(). A `load` of 1 is as fast as the threads can go, and a lower
 * one is that share of their pace when it last was 1. */
HrCrewSample hr_crew_sample(HrCrew *crew, guint stores, double load, double window_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrCrew, hr_crew_free)
