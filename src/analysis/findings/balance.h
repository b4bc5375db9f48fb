/* How evenly traffic is shared among each node's sockets, and among each socket's channels. */
#pragma once

#include "analysis/memory/totals.h"
#include "base/table.h"

/* The rows of one memory that should carry the same load. Rates are in GB/s. */
typedef struct {
    guint n; /* 2 or more */
    const HrRow *busiest, *quietest;
    double most, least, total;
    HrSums sums;     /* of the busiest */
    gboolean uneven; /* enough to matter */
} HrPeers;

/* The HrPeers of each node, for HR_ROWS_SOCKETS, or of each socket, for HR_ROWS_CHANNELS. What is
 * not compared is told in `notices`. It stops early once the query is cancelled. */
GArray *hr_peers_survey(const HrQuery *query, HrRowKind kind, HrNotices *notices);

/* Whether the counters' totals already show that every socket's channels are even. That spares
 * going through their readings. */
gboolean hr_channels_plainly_even(const HrQuery *query);

/* The mean rate of all but the busiest. */
double hr_peers_others(const HrPeers *peers);

/* The seconds that code which did nothing but wait for memory would gain from the latency of an
 * even load; NAN without a platform. */
double hr_peers_stake(const HrPeers *peers);

/* The table `balance`. */
HrTable *hr_balance_table(const HrQuery *query, GError **error);
HrSelection *hr_balance_select(const HrQuery *query, const HrTable *table, gsize row);
