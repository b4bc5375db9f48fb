/* The views of the memory system itself. */
#pragma once

#include "app/view.h"

extern const HrViewKind hr_overview_view;
extern const HrViewKind hr_curves_view;
extern const HrViewKind hr_timeline_view;
extern const HrViewKind hr_histogram_view;
