/* Panels stacked over one time axis. A plot kind builds one in its prepare(), from memory panels
 * and lanes of its own, and takes its other functions from HR_TIMELINE_FUNCTIONS. */
#pragma once

#include "plot/axis.h"

/* The rows of a lane that are in view, and the lines of pixels that they share. Each line but the
 * last stands for the same whole number of rows, so that no rhythm in the rows beats against it. */
typedef struct {
    guint first, rows;
    guint per_line, n;
    HrSpan window; /* never empty */
    guint columns; /* share the window evenly */
} HrLines;

/* The first row of a line; for line n, the end of the rows. */
static inline guint hr_lines_row(const HrLines *lines, guint line)
{
    return lines->first + MIN(line * lines->per_line, lines->rows);
}

static inline guint hr_lines_count(const HrLines *lines, guint line)
{
    return hr_lines_row(lines, line + 1) - hr_lines_row(lines, line);
}

/* Where a panel is drawn. Each unit of the area's width is one column of time. */
typedef struct {
    const HrStyle *style;
    HrRect area;
    HrAxis time;
    HrRange rows;    /* the viewport's y range */
    HrLimits limits; /* of a graph's values */
    gboolean narrow;
} HrPanelFrame;

/* Rows of colour over time, such as ranks or stress. Only `overlay` and `select` are optional. */
typedef struct {
    const char *title; /* translated; copied */
    guint n_rows;
    gboolean peaks; /* its pixels show extremes, which must not be blended */
    gpointer data;
    GDestroyNotify free;

    /* `brief` asks for one that suits a narrow picture. */
    char *(*label)(gconstpointer data, guint row, gboolean brief);

    /* Fills the lines' zeroed pixels; see hr_colour_pixel(). */
    void (*paint)(gconstpointer data, const HrStyle *style, const HrLines *lines, guint32 *pixels);
    void (*overlay)(gconstpointer data, cairo_t *cr, const HrPanelFrame *frame,
                    const HrLines *lines);

    void (*legend)(gconstpointer data, HrLegend *legend);

    /* What one pixel stands for: `count` rows from `first`, during a span that is not empty. */
    char *(*describe)(gconstpointer data, guint first, guint count, HrSpan span);

    /* Narrows a selection to those rows, when their labels are clicked or boxed. */
    void (*select)(gconstpointer data, guint first, guint count, HrSelection *selection);
} HrLane;

typedef struct HrTimeline HrTimeline;

/* With no panels yet. It shows the query's selection, and picks change that. */
HrTimeline *hr_timeline_new(const HrQuery *query);
void hr_timeline_free(gpointer timeline);

/* Panels appear from the top in the order in which they are added. */
void hr_timeline_add_lane(HrTimeline *timeline, const HrLane *lane);

typedef enum {
    HR_PANEL_STRESS = 1 << 0, /* a row per socket or channel; of bandwidth, without curves */
    HR_PANEL_BANDWIDTH = 1 << 1,
    HR_PANEL_LATENCY = 1 << 2,
    HR_PANEL_LINKS = 1 << 3,
    HR_PANEL_RANKS = 1 << 4,
    HR_PANEL_ITERATIONS = 1 << 5,
} HrPanels;

/* Those of the options of `timeline` and `ranks` that choose panels and colours. */
extern const HrOption hr_timeline_options[];
/* Those of them that a plot of only the ranks follows, and one of only the memory. */
extern const HrOption hr_ranks_options[], hr_heat_options[];

/* The panels by their names in the option `panels`, from the top, up to a NULL name. */
typedef struct {
    const char *name;
    const char *title; /* marked with N_() */
    HrPanels panel;
    HrNeeds needs;
} HrPanelKind;

extern const HrPanelKind hr_panel_kinds[];

/* All of them, unless that option is given. */
HrPanels hr_panels_chosen(const HrQuery *query);
/* Fails, saying why, if the option names one that the run cannot feed. */
gboolean hr_panels_require(const HrQuery *query, GError **error);

/* The choices of the option `colour-ranks`. */
typedef enum {
    HR_RANKS_STRESS,
    HR_RANKS_BUDGET,
    HR_RANKS_FUNCTION,
    HR_RANKS_CALL,
    HR_RANKS_IPC,
} HrColourRanks;

/* That option; by default stress where the run has any, and otherwise the budget. */
HrColourRanks hr_ranks_colouring(const HrQuery *query);
HrNeeds hr_ranks_colouring_needs(HrColourRanks by);

/* Adds those of the panels that `run` can feed, for the nodes and sockets that the timeline's query
 * selects. `run` is one of the query's. `name` (or NULL) goes before their titles. Panels
 * of the same kind share one scale. */
gboolean hr_timeline_add_memory(HrTimeline *timeline, HrRun *run, const char *name, HrPanels panels,
                                GError **error);

/* Adds a row for each selected thread, if the recording says what the program did. */
gboolean hr_timeline_add_ranks(HrTimeline *timeline, GError **error);
/* Adds a ruler of iterations, if its MPI calls show a loop. */
gboolean hr_timeline_add_iterations(HrTimeline *timeline, GError **error);

void hr_timeline_draw(gconstpointer timeline, cairo_t *cr, const HrCanvas *canvas);
HrRect hr_timeline_area(gconstpointer timeline, const HrCanvas *canvas, double x, double y);
char *hr_timeline_describe(gconstpointer timeline, const HrCanvas *canvas, double x, double y);
void hr_timeline_pick(gconstpointer timeline, const HrCanvas *canvas, const HrGesture *gesture,
                      HrPick *pick);
void hr_timeline_size(gconstpointer timeline, const HrStyle *style, double *width, double *height);

#define HR_TIMELINE_FLAGS (HR_PLOT_TIME | HR_PLOT_ZOOM | HR_PLOT_BOX_X | HR_PLOT_RANGE_X)
#define HR_TIMELINE_FUNCTIONS                                                                      \
    .free = hr_timeline_free, .draw = hr_timeline_draw, .area = hr_timeline_area,                  \
    .describe = hr_timeline_describe, .pick = hr_timeline_pick, .size = hr_timeline_size

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrTimeline, hr_timeline_free)
