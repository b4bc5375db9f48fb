/* The POP efficiencies, from each thread's useful time. */
#pragma once

#include "analysis/program/scope.h"

typedef struct {
    guint n_threads;                 /* the selected ones that ever ran */
    guint slowest;                   /* the thread with the most useful time */
    double mean_useful, most_useful; /* nanoseconds */

    /* From 0 to 1; NAN where nothing useful is selected. */
    double load_balance, communication, parallel;
    double ipc, gigahertz; /* while useful; NAN without counters */
} HrEfficiency;

gboolean hr_efficiency_measure(const HrScope *scope, HrEfficiency *efficiency, GError **error);

/* The tables `efficiency` and `ranks`. */
HrTable *hr_efficiency_table(const HrQuery *query, GError **error);
HrTable *hr_ranks_table(const HrQuery *query, GError **error);
HrSelection *hr_ranks_select(const HrQuery *query, const HrTable *table, gsize row);

/* Appends `load-imbalance`, if it is found. */
gboolean hr_efficiency_find(const HrScope *scope, GPtrArray *findings, GError **error);
