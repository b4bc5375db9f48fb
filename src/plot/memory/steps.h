/* A trend's bins drawn as steps, one column of the area each, with nothing in the gaps. */
#pragma once

#include "plot/axis.h"
#include "plot/memory/trend.h"

typedef float (*HrSliceValue)(const HrBin *bin);

float hr_bin_total(const HrBin *bin);
float hr_bin_peak(const HrBin *bin);

void hr_draw_step_line(cairo_t *cr, HrRect area, const HrAxis *axis, const HrBin *bins,
                       HrSliceValue value, HrColour colour);
void hr_draw_step_fill(cairo_t *cr, HrRect area, const HrAxis *axis, const HrBin *bins,
                       HrSliceValue value, HrColour colour);
