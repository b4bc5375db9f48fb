/* A track's slices drawn as steps, one column of the area each, with nothing in the gaps. */
#pragma once

#include "plot/axis.h"
#include "plot/memory/track.h"

typedef float (*HrSliceValue)(const HrSlice *slice);

float hr_slice_total(const HrSlice *slice);
float hr_slice_peak(const HrSlice *slice);

void hr_draw_step_line(cairo_t *cr, HrRect area, const HrAxis *axis, const HrSlice *slices,
                       HrSliceValue value, HrColour colour);
void hr_draw_step_fill(cairo_t *cr, HrRect area, const HrAxis *axis, const HrSlice *slices,
                       HrSliceValue value, HrColour colour);
