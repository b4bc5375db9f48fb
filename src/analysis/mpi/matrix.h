/* The communication matrix: who sent how much to whom. */
#pragma once

#include "analysis/query/query.h"
#include "base/table.h"

typedef struct {
    guint64 receiver, sender; /* ranks; as wide as a time, for hr_time_find() */
    guint64 messages, bytes;
} HrTraffic;

/* The HrTraffic of each pair of ranks, by receiver and then sender: the messages that were sent in
 * the selected time, from or to a selected rank.  */
GArray *hr_matrix_new(const HrQuery *query, GError **error);

/* The table `messages`. */
HrTable *hr_matrix_table(const HrQuery *query, GError **error);
HrSelection *hr_matrix_select(const HrQuery *query, const HrTable *table, gsize row);
