/* An area of analysis: the tables that it gives, and the options that they follow. Listing it in
 * report/features.h puts them on the command line and in both reports. */
#pragma once

#include "analysis/query/query.h"
#include "base/table.h"

typedef enum {
    HR_TABLE_UNREPORTED = 1 << 0, /* too long or too raw for reports */
    HR_TABLE_BY_PLACE = 1 << 1,   /* in the machine's order, so a report keeps its busiest rows */
    HR_TABLE_HEADLINE = 1 << 2,   /* its title and its one text head a report */
} HrTableFlags;

/* Lists end with a NULL name. */
typedef struct {
    const char *name;    /* as in `headroom-cli show NAME` */
    const char *summary; /* marked with N_() */
    HrNeeds needs;       /* what it cannot do without */
    /* Called through hr_table_build(), so the needs are met. */
    HrTable *(*build)(const HrQuery *query, GError **error);
    /* The selection that shows a row's evidence; the function or its result may be NULL. */
    HrSelection *(*select)(const HrQuery *query, const HrTable *table, gsize row);
    HrTableFlags flags;
    HrNeeds uses; /* what else it shows, where the run has it */
} HrTableKind;

typedef struct {
    const HrTableKind *tables;
    const HrOption *options; /* or NULL */
} HrArea;

/* Its table of that name, or NULL. */
static inline const HrTableKind *hr_area_table(const HrArea *area, const char *name)
{
    const HrTableKind *kind = area->tables;
    while (kind->name && !g_str_equal(kind->name, name))
        kind++;
    return kind->name ? kind : NULL;
}
