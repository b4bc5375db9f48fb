/* The running program. Each launch is a process of its own, so that it answers to the Paraver that
 * started it. */
#pragma once

#include "app/opening.h"

#include <gtk/gtk.h>

/* Opens a window for each path (NULL is the sample), or the start page for none, and returns the
 * exit status. */
int hr_application_run(const GPtrArray *paths, const HrOptions *options);
