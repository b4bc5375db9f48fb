/* The Flow view: the event flow graph beside the run's phases, iterations and loops. */
#pragma once

#include "app/view.h"

extern const HrViewKind hr_flow_view;
