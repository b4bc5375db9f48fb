/* What the ranks wait for and send each other: the tables `waits` and `messages`. */
#pragma once

#include "analysis/mpi/waits.h"
#include "analysis/query/area.h"

/* Visits each wait that has some of the scope's time. Its site is the key of its row in `waits`. */
typedef void (*HrWaitVisitor)(guint32 site, guint32 late_rank, HrSpan span, double time,
                              gpointer data);
void hr_waits_visit(const HrScope *scope, const HrWaits *waits, HrWaitVisitor visit, gpointer data);

HrTable *hr_waits_table(const HrQuery *query, GError **error);
HrSelection *hr_waits_select(const HrQuery *query, const HrTable *table, gsize row);
