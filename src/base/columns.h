/* What tables of sparse figures share. */
#pragma once

#include "base/table.h"

static inline HrCell hr_integer_if(gboolean known, guint64 value)
{
    return HR_INTEGER(known ? (gint64)value : HR_NO_INTEGER);
}

/* Leaves a column out where people read, if `hidden`. */
void hr_table_hide_if(HrTable *table, const char *column, gboolean hidden);

/* Likewise the columns in which nothing is known. */
void hr_table_hide_unknown(HrTable *table);
