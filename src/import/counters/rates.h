/* The table that every counter file is read into: a row for each step of time, and a column for
 * each counter of each node. It becomes the model's counters and readings. */
#pragma once

#include "base/list.h"
#include "import/counters/log.h"
#include "model/recording.h"

/* A loop over a column reports its progress after this many. */
#define HR_STEPS_UNREPORTED 65536

typedef struct {
    const char *name; /* the same on every node that has this counter */
    guint node;
    HrMeasure measure; /* its bytes per count are those of a value of 1 */
    gboolean per_second;
    /* A file often says the same several times over. Of a memory's columns that have values, only
     * those of the lowest rank are used, and a total only if reads or writes are lacking. */
    guint rank;

    double *values; /* by step; NAN where there is none */
    gsize n, capacity;
    gboolean counted, busy; /* it has a value; and one above zero */
    guint32 id;
} HrRateColumn;

typedef struct {
    double from, to; /* seconds; the same where it is not known how long the values took */
} HrRateStep;

typedef struct {
    HrInput *input;
    HrLog *log;       /* takes any error */
    GPtrArray *nodes; /* their names; none for a file that names none */
    HR_LIST(HrRateStep) steps;
    GPtrArray *columns; /* HrRateColumn */
    const char *family; /* of the processor, as in the counter rules, or NULL */
    /* The columns' sockets are CPUs or the like, and are numbered in order at the end. */
    gboolean renumber;

    double time;   /* where the next step starts; NAN before the first reading of a clock */
    double length; /* of the step before, if that is known */
    gboolean after_gap, after_damage; /* a line, or a row, was passed over since then */
    guint64 cells, repeats, unreadable, first_unreadable;
} HrRates;

HrRates *hr_rates_new(HrInput *input, const char *path, HrProgress *progress);
void hr_rates_free(HrRates *rates);

/* Adds a copy of `column`, of which the fields down to the rank matter. */
HrRateColumn *hr_rates_add_column(HrRates *rates, HrRateColumn column);

/* Starts the step that ends at that time, and returns whether it takes values. A `length` above 0
 * is how long the file says that it took, which tells when a row before it was lost. */
gboolean hr_rates_step(HrRates *rates, double time, double length);
/* Notes a line that is no row. One that is `damaged` is told of; others are the program's own. */
void hr_rates_skip(HrRates *rates, gboolean damaged);

/* Makes `step` a column's next one, with room for it. FALSE if it is past that, or past the limit.
 */
gboolean hr_rates_advance(HrRates *rates, HrRateColumn *column, gsize step);

/* Gives a column its value for a step after its last. One that is not 0 or more is missing. */
static inline void hr_rates_set(HrRates *rates, HrRateColumn *column, gsize step, double value)
{
    if (!(value >= 0) ||
        ((step != column->n || step == column->capacity) && !hr_rates_advance(rates, column, step)))
        return;
    column->values[column->n++] = value;
    column->counted = TRUE;
    column->busy |= value > 0;
}

/* The same for the latest step. */
static inline void hr_rates_put(HrRates *rates, HrRateColumn *column, double value)
{
    hr_rates_set(rates, column, rates->steps.n - 1, value);
}

/* Completes the input. If there is nothing to analyse, the error ends in `advice`. */
gboolean hr_rates_finish(HrRates *rates, const char *advice, GError **error);
/* Appends the finished table to a recording's readings. */
gboolean hr_rates_fill(const HrRates *rates, HrReadings *readings, HrProgress *progress,
                       GError **error);
