/* What a timeline stacks: lanes of rows, and graphs. */
#pragma once

#include "plot/axis.h"
#include "plot/timeline.h"

/* Where a panel is drawn. Each unit of the area's width is one column of time. */
typedef struct {
    const HrStyle *style;
    HrRect area;
    HrAxis time;
    HrRange rows;    /* the viewport's y range */
    HrLimits limits; /* of a graph's values */
} HrPanelFrame;

typedef struct {
    char *title;
    double height;      /* that it would like, in font sizes */
    gboolean stretches; /* it gains from being much taller than that */
    double gutter;      /* the room its labels need on the left, in font sizes */
    guint unit; /* above 0 for a graph. Those in the first one's unit follow the y limits. */
    gpointer data;
    GDestroyNotify free;

    void (*draw)(gconstpointer data, cairo_t *cr, const HrPanelFrame *frame);
    void (*legend)(gconstpointer data, HrLegend *legend);
    char *(*describe)(gconstpointer data, const HrPanelFrame *frame, double x, double y);

    /* Narrows a selection to what lies between two heights; or NULL. */
    void (*select)(gconstpointer data, const HrPanelFrame *frame, double top, double bottom,
                   HrSelection *selection);
} HrPanel;

/* Takes the panel's title and data. */
void hr_timeline_add_panel(HrTimeline *timeline, const HrPanel *panel);

const HrQuery *hr_timeline_query(const HrTimeline *timeline);
