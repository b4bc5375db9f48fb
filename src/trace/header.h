/* The lines of a .prv before its first record. */
#pragma once

#include "trace/trace.h"

/* Fills in everything that the header, communicators and leading comments tell. */
gboolean hr_header_read(HrTrace *trace, GError **error);

/* Fills in `threads` and `n_threads` from the tasks. */
void hr_header_number_threads(HrTrace *trace);
