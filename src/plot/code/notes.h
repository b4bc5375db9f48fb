/* What the pointer says over the ranks. */
#pragma once

#include "plot/code/colouring.h"

/* Lines on one pixel, which holds those threads during `span`: what shares it, what ran there and,
 * for a wait, whom it waited for and why. */
char *hr_ranks_note(const HrColouring *colouring, const guint32 *threads, guint n, HrSpan span);
