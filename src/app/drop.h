/* Files and folders dropped anywhere on a window. */
#pragma once

#include "app/window.h"

void hr_drop_accept(HrWindow *window);
