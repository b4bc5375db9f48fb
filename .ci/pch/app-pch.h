/* As engine-pch.h, for the window. */
#include <gtk/gtk.h>
