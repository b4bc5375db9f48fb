/* Shades the selected times, and turns gestures into selections of time. */
#include "plot/times.h"

#include "plot/draw.h"

#define VEIL_OPACITY 0.68
#define MARK_HEIGHT 3

guint64 hr_time_at(const HrAxis *axis, double place)
{
    return round(hr_axis_value(axis, CLAMP(place, axis->start, axis->end)));
}

char *hr_format_moment(double time, double precision)
{
    gboolean seconds = time >= HR_SECOND;
    double unit = seconds ? HR_SECOND : 1e6;
    int decimals = MAX(ceil(log10(unit / MAX(precision, 1))), 0);
    return g_strdup_printf("%.*f %s", decimals, time / unit, seconds ? "s" : "ms");
}

static gboolean column_is_selected(const HrAxis *axis, const GArray *spans, double x)
{
    guint64 from = hr_time_at(axis, x), to = MAX(hr_time_at(axis, x + 1), from + 1);
    guint next = hr_spans_find(spans, from);
    return next < spans->len && g_array_index(spans, HrSpan, next).from < to;
}

void hr_draw_times(cairo_t *cr, const HrStyle *style, HrRect area, const HrAxis *axis,
                   const GArray *spans, guint64 duration)
{
    const HrSpan *first = (const HrSpan *)spans->data;
    if (spans->len > 0 && first->from == 0 && first->to >= duration)
        return;

    guint n = area.width;
    gboolean all = TRUE;
    g_autofree gboolean *selected = g_new(gboolean, n);
    for (guint i = 0; i < n; i++)
        all &= selected[i] = column_is_selected(axis, spans, area.x + i);
    if (all && !style->interactive)
        return;

    for (gboolean wanted = FALSE; wanted <= TRUE; wanted++) {
        for (guint start = 0, end = 0; start < n; start = end) {
            while (end < n && selected[end] == selected[start])
                end++;
            if (selected[start] == wanted)
                cairo_rectangle(cr, area.x + start, area.y - (wanted ? MARK_HEIGHT : 0),
                                end - start, wanted ? MARK_HEIGHT : area.height);
        }
        hr_set_colour_alpha(cr, wanted ? style->accent : style->background,
                            wanted ? 1 : VEIL_OPACITY);
        cairo_fill(cr);
    }
}

HrSelection *hr_select_moments(const HrSelection *selection, GArray *moments)
{
    HrSelection *copy = hr_selection_copy(selection);
    g_clear_pointer(&copy->moments, g_array_unref);
    copy->moments = moments;
    return copy;
}

HrSelection *hr_select_between(const HrSelection *selection, guint64 a, guint64 b)
{
    if (a == b)
        return NULL;
    HrSelection *copy = hr_select_moments(selection, NULL);
    copy->from = MIN(a, b);
    copy->to = MAX(a, b);
    return copy;
}

HrSelection *hr_select_by_gesture(const HrSelection *selection, const HrAxis *axis,
                                  const HrGesture *gesture)
{
    if (gesture->kind == HR_GESTURE_BOX)
        return hr_select_between(selection, hr_time_at(axis, gesture->from_x),
                                 hr_time_at(axis, gesture->x));

    gboolean narrowed = selection->from > 0 || selection->to != HR_TIME_END || selection->moments;
    return gesture->kind == HR_GESTURE_CLICK && narrowed
               ? hr_select_between(selection, 0, HR_TIME_END)
               : NULL;
}
