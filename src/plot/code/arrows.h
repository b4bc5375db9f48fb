/* Messages as arrows between the rows of threads, once few enough are in view. */
#pragma once

#include "analysis/scope/scope.h"
#include "plot/panel.h"

/* An index of a run's messages by time, which the run owns. Fails once cancelled. */
typedef struct HrArrows HrArrows;
const HrArrows *hr_arrows_get(const HrQuery *query, GError **error);

/* The rows are the scope's selected threads. */
void hr_arrows_draw(const HrArrows *arrows, const HrScope *scope, cairo_t *cr,
                    const HrPanelFrame *frame, const HrLines *lines);
