/* Panels stacked over one time axis. A plot kind builds one in its prepare(), from memory panels
 * and lanes of its own, and takes its other functions from HR_TIMELINE_FUNCTIONS. */
#pragma once

#include "plot/legend.h"

/* Rows of colour over time, such as ranks or stress. Only `label` and `paint` are required. */
typedef struct {
    const char *title; /* translated; copied */
    guint n_rows;
    gpointer data;
    GDestroyNotify free;

    char *(*label)(gconstpointer data, guint row);

    /* Fills one line of n zeroed pixels (see hr_colour_pixel) that stands for `count` rows from
     * `first`. Pixel i covers edges[i]..edges[i + 1], which is never empty. `count` is above 1 when
     * there are more rows than lines. Called from several threads at once. */
    void (*paint)(gconstpointer data, const HrStyle *style, guint first, guint count,
                  const guint64 *edges, guint n, guint32 *pixels);

    void (*legend)(gconstpointer data, HrLegend *legend);

    char *(*describe)(gconstpointer data, guint row, guint64 time);

    /* Narrows a selection to those rows, when their labels are clicked or boxed. */
    void (*select)(gconstpointer data, guint first, guint count, HrSelection *selection);

    /* Instead of describe(), for a lane that says what one pixel of paint() stands for. */
    char *(*explain)(gconstpointer data, guint first, guint count, guint64 from, guint64 to);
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
} HrMemoryPanels;

/* Adds those of the panels that `run` can feed, for the nodes and sockets that the timeline's query
 * selects. `run` is one of the query's. `name` (or NULL) goes before their titles. Panels
 * of the same kind share one scale. */
gboolean hr_timeline_add_memory(HrTimeline *timeline, HrRun *run, const char *name,
                                HrMemoryPanels panels, GError **error);

/* Adds a row for each selected thread, if the recording says what the program did. */
gboolean hr_timeline_add_ranks(HrTimeline *timeline, GError **error);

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
