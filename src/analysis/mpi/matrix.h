/* The communication matrix: who sent how much to whom. */
#pragma once

#include "analysis/query/query.h"
#include "base/table.h"

typedef struct {
    guint32 sender; /* a rank */
    guint32 messages;
    guint64 bytes;
} HrTraffic;

/* The messages that were sent in the selected time, from or to a selected rank. */
typedef struct {
    GArray *traffic; /* HrTraffic: each pair of ranks, by receiver and then sender */
    guint *firsts;   /* where each rank's received traffic starts, and then the end */
} HrMatrix;

HrMatrix *hr_matrix_new(const HrQuery *query, GError **error);
void hr_matrix_free(HrMatrix *matrix);

/* The table `messages`. */
HrTable *hr_matrix_table(const HrQuery *query, GError **error);
HrSelection *hr_matrix_select(const HrQuery *query, const HrTable *table, gsize row);
