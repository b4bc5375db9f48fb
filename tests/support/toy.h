/* A platform and traces small enough to work out by hand. */
#pragma once

#include "analysis/memory/series-set.h"

/* At 1 GHz, with curves through these GB/s:ns points:
 *   100% reads   10:100  50:110  100:300
 *    50% reads   10:100  40:130   80:250 */
HrPlatform *toy_platform(void);

/* The same clock, with the curves given as "READS=GB/s:ns,GB/s:ns READS=...". */
HrPlatform *toy_platform_with(const char *curves);

/* Types 46000SCD are Skylake counters of socket S (0, 1), channel C (0, 1) and direction D (0 for
 * reads, 1 for writes). Each count is 64 bytes, so 1000 counts in 6400 ns are 10 GB/s. */
extern const char toy_labels[];

/* One rank, and two readers in application 2, on the node "n.1". */
#define TOY_HEADER "#Paraver (01/01/2027 at 00:00):1000000_ns:1(3):2:1(1:1),2(1:1,1:1),0\n"

/* Writes toy.prv with toy_labels and opens it, on `platform` or else on toy_platform(). */
HrRun *toy_run(const char *prv, HrPlatform *platform);

/* The series' intervals as "FROM-TO:GB/s" or "FROM-TO:gap", with spaces between. */
char *toy_describe(const HrSeries *series);
