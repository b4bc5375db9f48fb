/* Sums the selected messages by pair of ranks. */
#include "analysis/mpi/matrix.h"

#include "analysis/scope/scope.h"
#include "base/order.h"
#include "base/shortlist.h"

/* One receiver's traffic at a time. */
typedef struct {
    HrScope *scope;
    HrTraffic *by_sender;
    HR_LIST(guint64) senders; /* those that it has traffic from, rising */
} Inbox;

static void inbox_clear(Inbox *inbox)
{
    g_clear_pointer(&inbox->scope, hr_scope_free);
    g_free(inbox->by_sender);
    hr_list_clear(inbox->senders);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inbox, inbox_clear)

static Inbox inbox_new(const HrQuery *query, GError **error)
{
    return (Inbox){hr_scope_new(query, error), g_new0(HrTraffic, query->run->input->n_ranks)};
}

static void open_inbox(Inbox *inbox, guint rank)
{
    const HrScope *scope = inbox->scope;
    const HrInput *input = scope->query->run->input;
    const HrRank *task = &input->ranks[rank];
    const guint8 *selected = scope->placement->is_selected;
    while (inbox->senders.n > 0)
        inbox->by_sender[inbox->senders.at[--inbox->senders.n]] = (HrTraffic){0};

    HrMeter meter;
    hr_meter_init(&meter, NULL, scope->spans);
    for (guint thread = task->first_thread; thread < task->first_thread + task->n_threads;
         thread++) {
        HrArrivals arrivals = hr_arrivals(scope->activity, thread);
        for (const HrArrival *arrival; (arrival = hr_arrivals_next(&arrivals)) &&
                                       !hr_scope_interrupted(scope, hr_arrivals_left(&arrivals));) {
            if (!(selected[thread] || selected[arrival->sender]) ||
                !hr_meter_selects(&meter, arrival->sent))
                continue;

            guint sender = input->threads[arrival->sender].rank;
            HrTraffic *traffic = &inbox->by_sender[sender];
            if (traffic->messages++ == 0)
                *hr_list_push(inbox->senders, 2) = traffic->sender = sender;
            traffic->bytes += arrival->bytes;
        }
    }
    hr_sort_by_time(inbox->senders.at, inbox->senders.n, sizeof *inbox->senders.at);
}

HrMatrix *hr_matrix_new(const HrQuery *query, GError **error)
{
    guint n_ranks = query->run->input->n_ranks;
    g_auto(Inbox) inbox = inbox_new(query, error);
    if (!inbox.scope)
        return NULL;

    HrMatrix *matrix = g_new(HrMatrix, 1);
    *matrix = (HrMatrix){g_array_new(FALSE, FALSE, sizeof(HrTraffic)), g_new0(guint, n_ranks + 1)};
    for (guint rank = 0; rank < n_ranks && hr_query_check(query, NULL); rank++) {
        open_inbox(&inbox, rank);
        for (guint32 i = 0; i < inbox.senders.n; i++)
            g_array_append_val(matrix->traffic, inbox.by_sender[inbox.senders.at[i]]);
        matrix->firsts[rank + 1] = matrix->traffic->len;
    }
    if (!hr_query_check(query, error))
        g_clear_pointer(&matrix, hr_matrix_free);
    return matrix;
}

void hr_matrix_free(HrMatrix *matrix)
{
    g_array_unref(matrix->traffic);
    g_free(matrix->firsts);
    g_free(matrix);
}

HrTable *hr_matrix_table(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"sender", N_("From rank"), NULL, HR_COLUMN_INTEGER},
        {"receiver", N_("To rank"), NULL, HR_COLUMN_INTEGER},
        {"messages", N_("Messages"), NULL, HR_COLUMN_INTEGER},
        {"bytes", N_("Bytes"), NULL, HR_COLUMN_INTEGER},
    };
    typedef struct {
        guint64 rank;
        HrTraffic traffic;
        guint receiver;
    } Pair;
    g_auto(Inbox) inbox = inbox_new(query, error);
    if (!inbox.scope)
        return NULL;

    g_auto(HrShortlist) busiest = hr_shortlist_new(sizeof(Pair), query->most_rows);
    for (guint rank = 0; rank < query->run->input->n_ranks; rank++) {
        open_inbox(&inbox, rank);
        if (!hr_query_check(query, error))
            return NULL;
        for (guint32 i = 0; i < inbox.senders.n; i++) {
            HrTraffic traffic = inbox.by_sender[inbox.senders.at[i]];
            hr_shortlist_offer(&busiest, (double)traffic.bytes, &(Pair){0, traffic, rank});
        }
    }
    hr_shortlist_close(&busiest);

    HrTable *table = hr_table_new(_("Messages between ranks"), columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < busiest.items->len; i++) {
        const Pair *pair = &g_array_index(busiest.items, Pair, i);
        hr_table_append(table, HR_INTEGER(pair->traffic.sender), HR_INTEGER(pair->receiver),
                        HR_INTEGER(pair->traffic.messages), HR_INTEGER(pair->traffic.bytes));
        hr_table_drain(table, query->drain);
    }
    table->n_omitted = busiest.n_offered - busiest.items->len;
    return table;
}

HrSelection *hr_matrix_select(const HrQuery *query, const HrTable *table, gsize row)
{
    return hr_selection_of_ranks(query->selection, (guint)hr_table_number(table, row, "sender"),
                                 (guint)hr_table_number(table, row, "receiver"));
}
