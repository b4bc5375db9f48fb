/* A trace's .row file: the names of its nodes, tasks and threads. */
#pragma once

#include "base/common.h"

/* Adds each level's labels to `levels` (see HrTrace.rows), changing `text`. It goes by the lines
 * that are there, whatever a block's SIZE claims. */
void hr_rows_parse(char *text, GHashTable *levels);
