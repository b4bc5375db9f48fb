/* Which of a table's rows are listed, and in what order. */
#pragma once

#include "base/table.h"

#define HR_UNSORTED (-1)

typedef enum {
    HR_ROW_FOUND = 1 << 0, /* it holds the text, or a row above it does */
    HR_ROW_LEADS = 1 << 1, /* to such a row below it */
} HrRowMatch;

typedef struct {
    int column; /* or HR_UNSORTED */
    gboolean rising;
    guint8 *matches; /* HrRowMatch by row, or NULL to list all */
} HrRowOrder;

/* HrRowMatch by row, for text in any column of text that is on show, in either case. */
guint8 *hr_table_search(const HrTable *table, const char *text);

/* The rows (guint) at the depth of row `first`, from there to the end of their group. Unknown
 * values come last in either direction. */
GArray *hr_table_siblings(const HrTable *table, guint first, HrRowOrder order);

/* Rows that cost next to nothing. */
typedef struct {
    GArray *rows;  /* guint */
    double sums[]; /* by column; NAN for one that does not add up */
} HrFold;

/* Takes such rows out of some siblings, if there are enough for that to help; else NULL. */
HrFold *hr_table_fold(const HrTable *table, GArray *siblings);
void hr_fold_free(gpointer fold);

/* Its column of costs, or -1. */
int hr_table_cost_column(const HrTable *table);

gboolean hr_table_has_children(const HrTable *table, guint row);

/* Text by which a row is known again in the same table for another selection. */
char *hr_table_row_identity(const HrTable *table, guint row);
