/* What a timeline stacks: lanes of rows, and graphs. */
#pragma once

#include "plot/axis.h"
#include "plot/timeline.h"

typedef struct {
    char *title;         /* NULL for a panel without a heading or legend */
    double height;       /* that it would like, in font sizes */
    gboolean stretches;  /* it gains from being much taller than that */
    double gutter;       /* the room its labels need on the left, in font sizes */
    double brief_gutter; /* if not 0, the same in a narrow picture */
    guint unit; /* above 0 for a graph. Those in the first one's unit follow the y limits. */
    gpointer data;
    GDestroyNotify free; /* or NULL */

    void (*draw)(gconstpointer data, cairo_t *cr, const HrPanelFrame *frame);
    void (*legend)(gconstpointer data, HrLegend *legend);
    char *(*describe)(gconstpointer data, const HrPanelFrame *frame, double x, double y);

    /* Narrows a selection to what lies between two heights; or NULL. */
    void (*select)(gconstpointer data, const HrPanelFrame *frame, double top, double bottom,
                   HrSelection *selection);

    /* The time that a click selects, which may be empty; or NULL. */
    HrSpan (*click)(gconstpointer data, const HrPanelFrame *frame, double x);
} HrPanel;

/* The gutter that a label needs. */
double hr_gutter_for(const char *label);

/* Takes the panel's title and data. */
void hr_timeline_add_panel(HrTimeline *timeline, const HrPanel *panel);

const HrQuery *hr_timeline_query(const HrTimeline *timeline);
