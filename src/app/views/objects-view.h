/* Which data is to blame. */
#pragma once

#include "app/view.h"

extern const HrViewKind hr_objects_view;
