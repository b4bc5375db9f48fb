/* What Headroom found out about the program's own threads, as events on their rows: each one's
 * budget category, and each rank's iteration. */
#pragma once

#include "analysis/query/query.h"
#include "paraver/feed.h"

/* Adds a source for each, where the run has that to say. */
gboolean hr_event_marks_feed(HrFeed *feed, const HrQuery *query, GError **error);

/* Appends the .pcf text for one of the two types. */
void hr_event_marks_declare(HrResultEvent type, GString *labels);
