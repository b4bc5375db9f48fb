/* Sums by step of time and by row, so that one pass over the activity answers for any later choice
 * of steps. */
#pragma once

#include "base/list.h"
#include "base/spans.h"

/* A time cut at the multiples of a length. */
typedef struct {
    HrSpan time;
    guint64 length;
} HrTimeSteps;

/* At most that many steps, of the least round length that is a multiple of `unit`. */
HrTimeSteps hr_steps_fit(HrSpan time, guint64 unit, guint most);

/* The step that holds a time, or else the nearest. */
static inline guint64 hr_steps_find(const HrTimeSteps *steps, guint64 time)
{
    return CLAMP(time, steps->time.from, steps->time.to - 1) / steps->length -
           steps->time.from / steps->length;
}

static inline guint64 hr_steps_count(const HrTimeSteps *steps)
{
    return hr_steps_find(steps, steps->time.to) + 1;
}

/* Where a step starts; for the one after the last, where the time ends. */
static inline guint64 hr_steps_edge(const HrTimeSteps *steps, guint64 step)
{
    return CLAMP((steps->time.from / steps->length + step) * steps->length, steps->time.from,
                 steps->time.to);
}

typedef struct {
    HrTimeSteps steps;
    guint n_rows;
    gsize size;            /* of a cell, whose type the user chooses; cells start zeroed */
    guint8 *cells, *marks; /* by step, then by row */
    HR_LIST(guint32) used; /* the marked cells */

    /* The step that was last asked for. The first and the last reach to the ends of time. */
    HrSpan current;
    guint32 first_cell;
} HrLedger;

HrLedger hr_ledger_new(HrTimeSteps steps, guint n_rows, gsize size);
void hr_ledger_clear(HrLedger *ledger);
/* Zeroes the used cells again. */
void hr_ledger_wipe(HrLedger *ledger);
void hr_ledger_seek(HrLedger *ledger, guint64 time);

/* A row's cell at a time. */
static inline gpointer hr_ledger_at(HrLedger *ledger, guint row, guint64 time)
{
    if (time < ledger->current.from || time >= ledger->current.to)
        hr_ledger_seek(ledger, time);
    guint32 cell = ledger->first_cell + row;
    if (!ledger->marks[cell]) {
        ledger->marks[cell] = TRUE;
        *hr_list_push(ledger->used, 2) = cell;
    }
    return ledger->cells + cell * ledger->size;
}

/* Adds a span's length, times a weight, to the double at that offset in each of its cells. */
void hr_ledger_spread(HrLedger *ledger, guint row, gsize offset, HrSpan span, double weight);
void hr_ledger_spread_all(HrLedger *ledger, guint row, gsize offset, const GArray *spans,
                          double weight);

/* Something that lasts for the span counts once in any steps that it touches. So it is counted
 * where it begins, and this adds 1 to the guint64 at that offset in each later step, as carried
 * there. */
void hr_ledger_carry(HrLedger *ledger, guint row, gsize offset, HrSpan span);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrLedger, hr_ledger_clear)
