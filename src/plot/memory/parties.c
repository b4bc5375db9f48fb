/* Splits a query into the sockets or runs that get a colour each. */
#include "plot/memory/parties.h"

#include "analysis/compare/comparison.h"
#include "plot/memory/rows.h"

/* Takes the label and the query. */
static gboolean add_party(HrParties *parties, char *label, HrQuery *query)
{
    if (parties->n == HR_N_CATEGORIES) {
        g_free(label);
        hr_query_free(query);
        return FALSE;
    }
    parties->at[parties->n++] = (HrParty){label, query};
    return TRUE;
}

static void clear_parties(HrParties *parties)
{
    for (; parties->n > 0; parties->n--) {
        g_free(parties->at[parties->n - 1].label);
        hr_query_free(parties->at[parties->n - 1].query);
    }
}

static gboolean has_party(const HrParties *parties, const HrRow *row)
{
    for (guint i = 0; i < parties->n; i++)
        if (hr_row_selected(row, parties->at[i].query->selection))
            return TRUE;
    return FALSE;
}

/* FALSE if there are too many. */
static gboolean add_sockets(HrParties *parties, const HrQuery *query, gboolean by_number)
{
    g_autoptr(GPtrArray) rows = hr_query_series(query, HR_ROWS_SOCKETS);
    for (guint i = 0; i < rows->len; i++) {
        const HrRow *row = &((const HrSeries *)rows->pdata[i])->row;
        if (has_party(parties, row))
            continue;
        HrQuery *own = hr_query_copy(query);
        g_autoptr(HrSelection) one =
            hr_selection_of_memory(query->selection, row->node, row->socket);
        if (by_number) {
            g_array_unref(one->nodes);
            one->nodes = query->selection->nodes ? g_array_ref(query->selection->nodes) : NULL;
        }
        hr_query_select(own, one);
        char *label = by_number ? g_strdup_printf(_("Socket %d of each node"), row->socket)
                                : g_strdup(row->label);
        if (!add_party(parties, label, own))
            return FALSE;
    }
    return !by_number || parties->n > 1;
}

HrParties *hr_parties_new(const HrQuery *query, HrNeeds needs, GError **error)
{
    g_autoptr(HrParties) parties = g_new0(HrParties, 1);
    parties->by = hr_options_number(query->options, "colour-by", HR_COLOUR_BY_STRESS);
    if (parties->by == HR_COLOUR_BY_STRESS) {
        add_party(parties, NULL, hr_query_copy(query));
    } else if (parties->by == HR_COLOUR_BY_RUN) {
        if (!hr_query_require(query, HR_NEED_SECOND_RUN | needs, error))
            return NULL;
        for (guint side = 0; side < 2; side++) {
            HrQuery *own = hr_compare_side(query, side, error);
            if (!own)
                return NULL;
            add_party(parties, hr_compare_label(query, side), own);
        }
    } else if (!add_sockets(parties, query, FALSE)) {
        clear_parties(parties);
        if (!add_sockets(parties, query, TRUE)) {
            hr_fail(error, HR_ERROR_USAGE,
                    _("There are colours for %d sockets. Select fewer nodes or sockets."),
                    HR_N_CATEGORIES);
            return NULL;
        }
    }
    return g_steal_pointer(&parties);
}

void hr_parties_free(HrParties *parties)
{
    clear_parties(parties);
    g_free(parties);
}

GPtrArray *hr_party_rows(const HrParty *party, HrRowKind kind, HrMemoryKind memory)
{
    return hr_rows_of(party->query->run, kind, memory, party->query->selection);
}
