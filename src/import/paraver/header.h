/* The lines of a .prv before its first record. */
#pragma once

#include "import/paraver/trace.h"

/* Fills in everything that the header, communicators and leading comments tell. */
gboolean hr_header_read(HrTrace *trace, GError **error);
