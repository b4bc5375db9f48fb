/* How a table's figures follow from sums that can be added up over steps of time and over threads.
 * The HTML dashboard gets those sums, so that its tables can follow a selection. */
#pragma once

#include "analysis/scope/ledger.h"
#include "analysis/scope/scope.h"
#include "base/table.h"

/* Every adder's fields start with these. A row is listed if it has a count or an amount. */
enum {
    HR_FIELD_CARRIED, /* adds to the count in a selection's first step: see hr_ledger_carry() */
    HR_FIELD_COUNT,
    HR_FIELD_AMOUNT,
    HR_FIELD_OWN,
    HR_MOST_FIELDS = 32,
};

/* A column is `factor` times the field `over`, divided by the field `under` if that is not 0. */
typedef struct {
    const char *column;
    double factor;
    guint over, under;
    guint when;      /* if not 0, the column is unknown where this field is 0 */
    gboolean of_all; /* `under` is that of all rows together */
} HrFormula;

typedef struct HrAdder HrAdder;

/* Lists end with NULL. A column that is in none of them cannot follow a selection. */
struct HrAdder {
    const HrFormula *formulas;
    const char *const *kept;  /* the columns that say what a row is */
    const char *const *order; /* those that sort the rows, largest first */
    guint n_fields;

    /* A column whose value is the one with the largest sum. The fields from HR_FIELD_OWN hold the
     * sums of these values, and then that of all others. */
    const char *leader;
    guint n_values;
    guint32 values[HR_MOST_FIELDS];

    /* Adds the selected threads of a part of `scope`. */
    void (*add)(const HrAdder *adder, const HrScope *part, HrLedger *ledger);
    void (*read)(gconstpointer cell, double fields[HR_MOST_FIELDS]);
    gsize size; /* of a cell */

    HrScope *scope;
    guint n_rows;    /* of the table */
    guint32 *row_of; /* by whatever `add` knows things by; in a tree, the deepest row */
    guint variant;   /* for `add` */
    gconstpointer data;
};

/* A ledger has two rows more than the table: for all rows together, and for what it does not list.
 */
static inline guint hr_adder_all(const HrAdder *adder)
{
    return adder->n_rows;
}

static inline guint hr_adder_unlisted(const HrAdder *adder)
{
    return adder->n_rows + 1;
}

/* Makes `row_of`, with that many things unlisted. */
static inline void hr_adder_start_rows(HrAdder *adder, gsize n)
{
    adder->row_of = g_new(guint32, n + 1);
    for (gsize i = 0; i < n; i++)
        adder->row_of[i] = hr_adder_unlisted(adder);
}

/* Each fills in an adder that has only `n_rows`, for the table of that name which the query gave.
 * It leaves the adder as it is for a table that it cannot follow. */
typedef gboolean HrAdderInit(HrAdder *adder, const HrQuery *query, const char *name,
                             const HrTable *table, GError **error);
HrAdderInit hr_budget_adder, hr_code_adder, hr_waits_adder, hr_objects_adder;
