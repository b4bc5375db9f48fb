/* The one interface through which the window, the picture files and the reports draw every plot.
 * A kind is written against HrPlotKind, with draw.h, axis.h and legend.h; it is shown through
 * HrPlot. */
#pragma once

#include "analysis/scope/needs.h"
#include "plot/style.h"
#include "plot/viewport.h"

#include <cairo.h>

/* The usual size of a saved plot, in font sizes. */
#define HR_PLOT_WIDTH 75
#define HR_PLOT_HEIGHT 45
/* Below this width, such as in one column of a paper, margins are put to use. */
#define HR_PLOT_NARROW 48

/* The ends that the user gave an axis, with times in seconds. Zeroed, they leave it to the plot. */
typedef struct {
    double low, high;
    gboolean timed; /* they were given with a unit of time */
} HrLimits;

/* Where a plot is shown. Its origin is the top left corner. */
typedef struct {
    double width, height;
    const HrStyle *style;
    HrViewport viewport;
    HrLimits x, y;
} HrCanvas;

static inline gboolean hr_canvas_is_narrow(const HrCanvas *canvas)
{
    return canvas->width < HR_PLOT_NARROW * canvas->style->font_size;
}

typedef enum {
    HR_PLOT_ZOOM_X = 1 << 0, /* it follows the viewport's x range */
    HR_PLOT_ZOOM_Y = 1 << 1,
    /* x is time from 0 to hr_plot_duration(), whatever is selected, so that such plots can share an
     * x range. The wheel should zoom x alone. */
    HR_PLOT_TIME = 1 << 2,
    HR_PLOT_BOX_X = 1 << 3, /* pick() takes a box, and minds its left and right */
    HR_PLOT_BOX_Y = 1 << 4, /* and its top and bottom */

    HR_PLOT_UNREPORTED = 1 << 5, /* left out of reports */
    HR_PLOT_TALL = 1 << 6,       /* unreadable below its natural height: scroll it */
    HR_PLOT_BOTH_RUNS = 1 << 7,  /* it always has HR_OPTION_BOTH_RUNS */

    HR_PLOT_RANGE_X = 1 << 8, /* it follows the canvas's x limits; see hr_canvas_x() */
    HR_PLOT_RANGE_Y = 1 << 9,
} HrPlotFlags;

#define HR_PLOT_RANGE (HR_PLOT_RANGE_X | HR_PLOT_RANGE_Y)
#define HR_PLOT_ZOOM (HR_PLOT_ZOOM_X | HR_PLOT_ZOOM_Y)
#define HR_PLOT_BOX (HR_PLOT_BOX_X | HR_PLOT_BOX_Y)

typedef enum {
    HR_GESTURE_CLICK,
    HR_GESTURE_DOUBLE_CLICK,
    HR_GESTURE_BOX,    /* sent when the button is released */
    HR_GESTURE_HANDLE, /* sent at every move of a drag that began on a handle */
} HrGestureKind;

typedef struct {
    HrGestureKind kind;
    double x, y;           /* where the pointer is */
    double from_x, from_y; /* where the box began */
    guint handle;          /* what handle() gave where the drag began */
} HrGesture;

/* What a gesture asks for. Any part may be unset. */
typedef struct {
    HrSelection *selection; /* the whole new selection */
    const char *option;     /* static: set this option of the query */
    char *value;            /* to this, or remove it if NULL */
    char *file;             /* show this place in the source */
    guint line;
} HrPick;

/* Only prepare(), draw() and free() are required. The others read the data, which never changes,
 * and should answer within a frame. */
typedef struct {
    const char *name;    /* as in `headroom-cli plot NAME` */
    const char *title;   /* a heading, marked with N_() */
    const char *summary; /* what it shows, marked with N_() */
    HrNeeds needs, uses; /* as in HrTableKind */
    HrPlotFlags flags;
    const HrOption *options;

    /* Runs off the main thread, once the needs are met. The query outlives the data, which may
     * point into it and its runs. */
    gpointer (*prepare)(const HrQuery *query, GError **error);
    GDestroyNotify free;

    /* The background is painted and the canvas is the clip. */
    void (*draw)(gconstpointer data, cairo_t *cr, const HrCanvas *canvas);

    /* The rectangle that the viewport fills; of several, the one at or nearest the point. The
     * default is the whole canvas. */
    HrRect (*area)(gconstpointer data, const HrCanvas *canvas, double x, double y);

    /* Plain text, of one or more lines, on what is at the point; or NULL. */
    char *(*describe)(gconstpointer data, const HrCanvas *canvas, double x, double y);

    /* A number above 0 for something at the point that can be dragged sideways, or 0. */
    guint (*handle)(gconstpointer data, const HrCanvas *canvas, double x, double y);

    /* Fills in the zeroed `pick`, or leaves it if the gesture means nothing there. */
    void (*pick)(gconstpointer data, const HrCanvas *canvas, const HrGesture *gesture,
                 HrPick *pick);

    /* Changes the size at which it is saved, which starts as the usual one for the width asked. */
    void (*size)(gconstpointer data, const HrStyle *style, double *width, double *height);
} HrPlotKind;

/* Whether it follows that option; whether, with these options, it draws two runs; and whether it
 * draws them on one axis of time, where it cannot follow a selection of each one's main loop. */
gboolean hr_plot_takes(const HrPlotKind *kind, const char *option);
gboolean hr_plot_draws_two(const HrPlotKind *kind, const HrOptions *options);
gboolean hr_plot_shares_time(const HrPlotKind *kind, const HrOptions *options);

/* A prepared plot. Shared by reference, never changed, and usable from any thread. */
typedef struct {
    const HrPlotKind *kind;
    HrQuery *query;
    gpointer data;
} HrPlot;

/* Copies the query. Can take time, so the window calls it off the main thread. */
HrPlot *hr_plot_new(const HrPlotKind *kind, const HrQuery *query, GError **error);
HrPlot *hr_plot_ref(HrPlot *plot);
void hr_plot_unref(HrPlot *plot);

/* Its natural size, with all of it in view; of an HR_PLOT_TIME plot, the selected time. */
HrCanvas hr_plot_canvas(const HrPlot *plot, const HrStyle *style);

/* The height that suits it at another width. */
double hr_plot_height(const HrPlot *plot, const HrStyle *style, double width);

/* The end of the time axis, in nanoseconds: that of the query's run or, with this option or when
 * coloured by run, of the longest. */
#define HR_OPTION_BOTH_RUNS "both-runs"
guint64 hr_plot_duration(const HrQuery *query);

/* The kind's functions, with their defaults. */
void hr_plot_draw(const HrPlot *plot, cairo_t *cr, const HrCanvas *canvas);
HrRect hr_plot_area(const HrPlot *plot, const HrCanvas *canvas, double x, double y);
char *hr_plot_describe(const HrPlot *plot, const HrCanvas *canvas, double x, double y);
guint hr_plot_handle(const HrPlot *plot, const HrCanvas *canvas, double x, double y);

/* Whether the gesture asks for anything. Start `pick` as `g_auto(HrPick) pick = {0}`. */
gboolean hr_plot_pick(const HrPlot *plot, const HrCanvas *canvas, const HrGesture *gesture,
                      HrPick *pick);
void hr_pick_clear(HrPick *pick);

/* The viewport after magnifying about a point, and after dragging the picture from a point by
 * dx, dy. An axis that the kind cannot zoom stays as it is. */
HrViewport hr_plot_zoom(const HrPlot *plot, const HrCanvas *canvas, double x, double y,
                        double factor_x, double factor_y);
HrViewport hr_plot_pan(const HrPlot *plot, const HrCanvas *canvas, double x, double y, double dx,
                       double dy);

/* The box of a gesture, whichever way it was drawn. */
HrRect hr_gesture_box(const HrGesture *gesture);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrPlot, hr_plot_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrPick, hr_pick_clear)
