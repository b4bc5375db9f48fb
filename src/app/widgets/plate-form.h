/* The fields under a file chooser that make a figure of a plot. */
#pragma once

#include "app/session.h"

#include <gtk/gtk.h>

/* It declares the options of plot/plate.h in `options`, which must outlive it, and sets them as the
 * user types. While a field is wrong, it says why and its dialog cannot be accepted. The session
 * remembers the sizes for the next figure. */
GtkWidget *hr_plate_form_new(HrSession *session, const HrPlotKind *kind, HrOptions *options);
