/* The selected times on a time axis: showing them, and choosing them with the pointer. */
#pragma once

#include "plot/axis.h"

/* The time at a place, which is first moved onto the axis. */
guint64 hr_time_at(const HrAxis *axis, double place);

/* As people read it, with enough digits to tell apart times that are `precision` apart. */
char *hr_format_moment(double time, double precision);

/* Fades the area outside the joined spans and underlines its top within them. Every span, however
 * short, keeps a column. Does nothing if they cover the whole of 0..duration or, outside the
 * window, all that is in view. */
void hr_draw_times(cairo_t *cr, const HrStyle *style, HrRect area, const HrAxis *axis,
                   const GArray *spans, guint64 duration);

/* A copy with these moments, which it takes, or with none. */
HrSelection *hr_select_moments(const HrSelection *selection, GArray *moments);

/* A copy with the time between two others, in either order, and no moments. NULL if that is no time
 * at all. */
HrSelection *hr_select_between(const HrSelection *selection, guint64 a, guint64 b);

/* What a gesture along a time axis selects: a box its time, a click all time again; or NULL. */
HrSelection *hr_select_by_gesture(const HrSelection *selection, const HrAxis *axis,
                                  const HrGesture *gesture);
