/* Chooses steps of time, and keeps a ledger's cells. */
#include "analysis/scope/ledger.h"

#include <string.h>

/* The next of 1, 2, 5, 10, 20 and so on: the times that people type are multiples of these. */
static guint64 next_round_length(guint64 length)
{
    guint64 power = 1;
    while (length / power >= 10)
        power *= 10;
    return (length < 2 * power ? 2 : length < 5 * power ? 5 : 10) * power;
}

HrTimeSteps hr_steps_fit(HrSpan time, guint64 unit, guint most)
{
    HrTimeSteps steps = {time, unit};
    while (steps.length % unit != 0 || hr_steps_count(&steps) > MAX(most, 1))
        steps.length = next_round_length(steps.length);
    return steps;
}

HrLedger hr_ledger_new(HrTimeSteps steps, guint n_rows, gsize size)
{
    gsize n = hr_steps_count(&steps) * n_rows;
    return (HrLedger){steps, n_rows, size, g_malloc0_n(n, size), g_malloc0(n)};
}

void hr_ledger_clear(HrLedger *ledger)
{
    g_free(ledger->cells);
    g_free(ledger->marks);
    hr_list_clear(ledger->used);
}

void hr_ledger_wipe(HrLedger *ledger)
{
    for (guint32 i = 0; i < ledger->used.n; i++) {
        memset(ledger->cells + ledger->used.at[i] * ledger->size, 0, ledger->size);
        ledger->marks[ledger->used.at[i]] = FALSE;
    }
    ledger->used.n = 0;
}

void hr_ledger_seek(HrLedger *ledger, guint64 time)
{
    const HrTimeSteps *steps = &ledger->steps;
    guint64 step = hr_steps_find(steps, time), end = hr_steps_edge(steps, step + 1);
    ledger->current = (HrSpan){step > 0 ? hr_steps_edge(steps, step) : 0,
                               end < steps->time.to ? end : HR_TIME_END};
    ledger->first_cell = step * ledger->n_rows;
}

void hr_ledger_spread(HrLedger *ledger, guint row, gsize offset, HrSpan span, double weight)
{
    for (; span.from < span.to; span.from = ledger->current.to) {
        gpointer cell = hr_ledger_at(ledger, row, span.from);
        G_STRUCT_MEMBER(double, cell, offset) +=
            weight * (double)(MIN(span.to, ledger->current.to) - span.from);
    }
}

void hr_ledger_spread_all(HrLedger *ledger, guint row, gsize offset, const GArray *spans,
                          double weight)
{
    HrSpan part;
    for (guint next = hr_spans_find(spans, ledger->steps.time.from);
         hr_spans_next_part(spans, ledger->steps.time, &next, &part);)
        hr_ledger_spread(ledger, row, offset, part, weight);
}

void hr_ledger_carry(HrLedger *ledger, guint row, gsize offset, HrSpan span)
{
    hr_ledger_at(ledger, row, span.from);
    while (ledger->current.to < span.to) {
        gpointer cell = hr_ledger_at(ledger, row, ledger->current.to);
        G_STRUCT_MEMBER(guint64, cell, offset)++;
    }
}
