/* The figures that sum up a run, for setting beside another run's. */
#pragma once

#include "analysis/budget/budget.h"

typedef enum {
    HR_FIGURE_PER_ITERATION,
    HR_FIGURE_SPREAD,
    HR_FIGURE_ITERATIONS,
    HR_FIGURE_SECONDS,
    HR_FIGURE_BANDWIDTH, /* each mean is followed by the worst socket's figure */
    HR_FIGURE_WORST_BANDWIDTH,
    HR_FIGURE_LATENCY,
    HR_FIGURE_WORST_LATENCY,
    HR_FIGURE_STRESS,
    HR_FIGURE_WORST_STRESS,
    HR_FIGURE_SATURATED,
    HR_FIGURE_WORST_SATURATED,
    HR_FIGURE_HEADROOM,
    HR_FIGURE_WORST_HEADROOM,
    HR_FIGURE_SOCKET_IMBALANCE,
    HR_FIGURE_PEAK,
    HR_FIGURE_WRITES,
    HR_FIGURE_TRAFFIC,
    HR_FIGURE_PARALLEL_EFFICIENCY,
    HR_FIGURE_LOAD_BALANCE,
    HR_FIGURE_COMMUNICATION_EFFICIENCY,
    HR_FIGURE_IPC,
    HR_FIGURE_RANKS,
    HR_FIGURE_THREADS,
    HR_N_FIGURES,
} HrFigure;

/* What two runs must have in common for the difference in a figure to mean anything. */
typedef enum {
    HR_OF_ANY,       /* nothing: it is a rate, a share or a size */
    HR_OF_ITERATION, /* the main loop */
    HR_OF_TOTAL,     /* all of their work */
} HrFigureBase;

typedef struct {
    const char *name;  /* as in the table that it comes from */
    const char *title; /* marked with N_() */
    const char *unit;  /* or NULL */
    int decimals;
    int worse;         /* 1 if more is worse, -1 if less is, 0 if neither */
    double full_scale; /* of a figure that has one, or 0 */
    HrFigureBase base;
    gboolean of_worst_socket;
} HrFigureKind;

extern const HrFigureKind hr_figure_kinds[HR_N_FIGURES];

/* For the query's run and selection, with the HrSpan of its iterations or NULL. What the trace
 * cannot tell is NAN, and so are the efficiencies and the IPC until the second adds them. */
void hr_figures_measure(const HrQuery *query, const GArray *iterations,
                        double figures[HR_N_FIGURES]);
gboolean hr_figures_add_efficiency(const HrBudget *budget, double figures[HR_N_FIGURES],
                                   GError **error);

/* With its unit, "22.8 GB/s", and a change with its sign too. NULL if it is unknown. */
char *hr_figure_format(const HrFigureKind *kind, double value);
char *hr_figure_format_change(const HrFigureKind *kind, double change);

/* A smaller distance is within the noise between two runs of one program. */
#define HR_NOTABLE_DISTANCE 0.02

/* How large a change is, from 0 to 1, so that figures of any unit can be ranked: as a share of the
 * figure's full scale, or else of the larger value. 0 if either is unknown. */
double hr_figure_distance(const HrFigureKind *kind, double a, double b);

/* 1 if B is notably worse, -1 if it is notably better, and otherwise 0. */
int hr_figure_effect(const HrFigureKind *kind, double a, double b);

#define HR_EFFECT_COLUMN                                                                           \
    {                                                                                              \
        "effect", N_("B is"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_EFFECT,                           \
            N_("Only a difference that is large enough to matter is marked.")                      \
    }

/* The cell of that column, for the row that is appended next. */
HrCell hr_effect_cell(HrTable *table, int effect);
