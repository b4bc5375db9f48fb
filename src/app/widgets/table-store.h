/* The lines of a tree view for an HrTable, in one order and for one search. A group's lines are
 * added when it is opened. */
#pragma once

#include "app/widgets/table-rows.h"

#include <gtk/gtk.h>

#define HR_NO_ROW G_MAXUINT

#define HR_TYPE_TABLE_STORE (hr_table_store_get_type())
G_DECLARE_FINAL_TYPE(HrTableStore, hr_table_store, HR, TABLE_STORE, GtkTreeStore)

struct _HrTableStore {
    GtkTreeStore parent;

    const HrTable *table;
    HrRowOrder order;
    double highest_cost;
    gboolean nests;   /* some line can be opened */
    GPtrArray *folds; /* HrFold */
};

/* A line without a row is a fold, or stands for rows that are not listed or not added yet. */
typedef struct {
    guint row;      /* or HR_NO_ROW */
    guint unlisted; /* how many rows it stands for, past the limit of a list */
    const HrFold *fold;
} HrLine;

/* `table` must outlive it. `search` may be NULL, and takes the place of the order's matches. */
HrTableStore *hr_table_store_new(const HrTable *table, HrRowOrder order, const char *search);

HrLine hr_table_store_line(HrTableStore *store, GtkTreeIter *iter);

/* Adds the lines below that one, unless they are there. */
void hr_table_store_open(HrTableStore *store, GtkTreeIter *iter);

/* Text by which a line is known again in another store, whether or not it is in a fold there. */
char *hr_table_store_identity(HrTableStore *store, GtkTreeIter *iter);
