/* What mess-prv does for a user who started it from Paraver. */
#pragma once

#include "paraver/convert.h"

/* Prints the trace and its views as words that Paraver's log turns into links. */
void hr_launch_print_links(const HrConverted *converted);

/* The desktop program, if it is installed and there is a display; otherwise NULL. */
char *hr_launch_find_window(void);

/* Starts it in a session of its own, so that it outlives Paraver's dialog. */
gboolean hr_launch_window(GStrv argv, GError **error);
