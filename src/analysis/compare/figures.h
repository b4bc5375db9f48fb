/* The figures that sum up a run, for setting beside another run's. */
#pragma once

#include "analysis/query/query.h"

typedef enum {
    HR_FIGURE_SECONDS,
    HR_FIGURE_BANDWIDTH,
    HR_FIGURE_PEAK,
    HR_FIGURE_WRITES,
    HR_FIGURE_LATENCY,
    HR_FIGURE_STRESS,
    HR_FIGURE_SATURATED,
    HR_FIGURE_HEADROOM,
    HR_FIGURE_SOCKET_IMBALANCE,
    HR_FIGURE_TRAFFIC,
    HR_FIGURE_RANKS,
    HR_FIGURE_PARALLEL_EFFICIENCY,
    HR_FIGURE_LOAD_BALANCE,
    HR_FIGURE_COMMUNICATION_EFFICIENCY,
    HR_FIGURE_IPC,
    HR_N_FIGURES,
} HrFigure;

typedef struct {
    const char *name;  /* as in the table that it comes from */
    const char *title; /* marked with N_() */
    const char *unit;  /* or NULL */
    int decimals;
    double full_scale; /* of a figure that has one, or 0 */
} HrFigureKind;

extern const HrFigureKind hr_figure_kinds[HR_N_FIGURES];

/* For the query's run and selection; NAN for what the trace cannot tell. */
gboolean hr_figures_measure(const HrQuery *query, double figures[HR_N_FIGURES], GError **error);

/* With its unit, "22.8 GB/s", and a change with its sign too. NULL if it is unknown. */
char *hr_figure_format(HrFigure figure, double value);
char *hr_figure_format_change(HrFigure figure, double change);

/* How large a change is, from 0 to 1, so that figures of any unit can be ranked: as a share of the
 * figure's full scale, or else of the larger value. 0 if either is unknown. */
double hr_figure_distance(HrFigure figure, double a, double b);
