/* Paints threads over time in a colouring, at a cost that goes by the pixels: from the stretches in
 * view while they are few, and otherwise from a summary that serves every selection. */
#pragma once

#include "plot/code/colouring.h"

typedef struct HrPainter HrPainter;

/* Its rows are the scope's selected threads. Both must outlive it. Fails once cancelled. */
HrPainter *hr_painter_new(const HrColouring *colouring, const HrScope *scope, GError **error);
void hr_painter_free(HrPainter *painter);

/* As HrLane.paint. */
void hr_painter_paint(const HrPainter *painter, const HrStyle *style, const HrLines *lines,
                      guint32 *pixels);
