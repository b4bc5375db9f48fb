/* The engine's messages name command-line options. In the window, they name its controls. */
#pragma once

#include "base/common.h"

/* The translated title of the control for an option that messages name, or NULL. */
const char *hr_control_title(const char *option);

/* A copy in which each such "--option" is its control's title, in quotes. */
char *hr_window_wording(const char *message);
