/* The one list of features. The command line, both reports and the window's sidebar follow it. */
#pragma once

#include "plot/plot.h"

/* Each area, with the heading of its chapter in reports, then its plots and its views. A NAME
 * stands for hr_NAME_area, hr_NAME_plot or hr_NAME_view. */
/* clang-format off */
#define HR_FEATURES(AREA, PLOT, VIEW) \
    AREA(findings, NULL) VIEW(overview) \
    AREA(memory, N_("Memory")) PLOT(sockets) PLOT(curves) PLOT(timeline) PLOT(histogram) \
        PLOT(strip) VIEW(curves) VIEW(timeline) VIEW(histogram) \
    AREA(budget, N_("Time")) PLOT(budget) PLOT(efficiency) \
    AREA(code, N_("Code")) PLOT(ranks) VIEW(code) \
    AREA(mpi, N_("MPI")) PLOT(messages) VIEW(mpi) \
    AREA(flow, N_("Flow")) PLOT(flow) VIEW(flow) \
    AREA(objects, N_("Objects")) PLOT(access_latency) PLOT(addresses) PLOT(cache_line) \
        VIEW(objects) \
    AREA(compare, N_("Comparison")) PLOT(compare_budget) PLOT(compare_curves) \
        PLOT(compare_timeline) PLOT(compare_histogram) VIEW(compare) \
    AREA(scaling, N_("Scaling")) PLOT(scaling_speedup) PLOT(scaling_factors) \
        PLOT(scaling_curves) VIEW(scaling) \
    AREA(predict, N_("Prediction")) PLOT(predict)
/* clang-format on */

#define HR_SKIP(...)
#define HR_DECLARE_AREA(name, title) extern const HrArea hr_##name##_area;
#define HR_DECLARE_PLOT(name) extern const HrPlotKind hr_##name##_plot;
HR_FEATURES(HR_DECLARE_AREA, HR_DECLARE_PLOT, HR_SKIP)

/* A table or a plot. */
typedef struct {
    const char *name, *summary; /* its kind's, like the needs */
    HrNeeds needs;
    const char *chapter;      /* marked with N_(); NULL if reports leave it out */
    const HrTableKind *table; /* one of these two is NULL */
    const HrPlotKind *plot;
} HrFeature;

/* All of them, up to a NULL name. An area's first table sums it up, so that comes before its plots,
 * and the other tables after. */
const HrFeature *hr_features(void);

/* Each fails with HR_ERROR_USAGE for a name that there is none of. */
const HrTableKind *hr_table_kind_find(const char *name, GError **error);
const HrPlotKind *hr_plot_kind_find(const char *name, GError **error);
HrTable *hr_query_table(const HrQuery *query, const char *name, GError **error);

/* Declares the options that tables follow, and those that plots follow besides. */
void hr_declare_table_options(HrOptions *options);
void hr_declare_plot_options(HrOptions *options);

/* A query over the whole run that has all of those. */
HrQuery *hr_query_new_full(HrRun *run);
