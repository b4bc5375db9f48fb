/* The Code view: which code ran under what load. */
#pragma once

#include "app/view.h"

extern const HrViewKind hr_code_view;
