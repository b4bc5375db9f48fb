/* The findings that one socket or channel carries much more traffic than its peers. */
#include "analysis/findings/findings.h"

#include "analysis/findings/balance.h"
#include "analysis/predict/cost.h"
#include "analysis/query/selection.h"

/* Takes the sentences. */
static HrFinding *add_finding(const HrQuery *query, GPtrArray *findings, const char *kind,
                              const HrPeers *peers, char *lead, char *rest)
{
    const HrRow *row = peers->busiest;
    HrFinding *finding = hr_findings_add(findings, kind);
    finding->subject = g_strdup(row->label);
    finding->text = g_strjoin(" ", lead, rest, NULL);
    finding->seconds = hr_peers_stake(peers);

    /* Selecting the only node would change nothing, so there it is the busy socket. */
    gboolean node = row->channel == HR_WHOLE && query->run->input->n_nodes > 1;
    finding->evidence =
        hr_selection_of_memory(query->selection, row->node, node ? HR_WHOLE : row->socket);
    g_free(lead);
    g_free(rest);
    return finding;
}

static void add_socket_finding(const HrQuery *query, const HrPeers *peers, guint others,
                               GPtrArray *findings)
{
    HrFinding *finding = add_finding(
        query, findings, "socket-imbalance", peers,
        g_strdup_printf(ngettext("Memory traffic is uneven: %s carries %.1f GB/s, against %.1f "
                                 "GB/s on the node’s other socket.",
                                 "Memory traffic is uneven: %s carries %.1f GB/s, against a mean "
                                 "of %.1f GB/s on the node’s other sockets.",
                                 peers->n - 1),
                        peers->busiest->label, peers->most, hr_peers_others(peers)),
        others > 0 ? g_strdup_printf(ngettext("%u other node is uneven too.",
                                              "%u other nodes are uneven too.", others),
                                     others)
                   : NULL);
    finding->meaning = _("Each socket has its own memory. When one carries most of the traffic, "
                         "the bandwidth of the others goes unused.");
    finding->advice = _("Spread the ranks over the sockets (mpirun --map-by socket), and let each "
                        "thread be the first to write the data that it will use.");
    hr_cost_put_at_stake(query, peers->busiest, finding);
}

static void add_channel_finding(const HrQuery *query, const HrPeers *peers, guint others,
                                GPtrArray *findings)
{
    HrFinding *finding = add_finding(
        query, findings, "channel-imbalance", peers,
        g_strdup_printf(_("A socket’s memory channels are used unevenly: %s carries %.1f GB/s, "
                          "against %.1f GB/s on %s."),
                        peers->busiest->label, peers->most, peers->least, peers->quietest->label),
        others > 0 ? g_strdup_printf(ngettext("%u other socket is uneven too.",
                                              "%u other sockets are uneven too.", others),
                                     others)
                   : NULL);
    finding->meaning = _("A socket spreads addresses over its memory channels. If one gets more "
                         "than its share, it saturates before the socket as a whole does.");
    finding->advice = _("Pad arrays whose sizes or strides are large powers of two. If every "
                        "program shows this, ask whether the memory modules are fitted evenly.");
}

/* Gives the busiest of the uneven sets of peers, and returns how many are uneven. */
static guint find_uneven(const HrQuery *query, HrRowKind kind, HrNotices *notices, HrPeers *worst)
{
    g_autoptr(GArray) all = hr_peers_survey(query, kind, notices);
    guint n = 0;
    for (guint i = 0; i < all->len; i++) {
        const HrPeers *peers = &g_array_index(all, HrPeers, i);
        if (peers->uneven && (n++ == 0 || peers->most > worst->most))
            *worst = *peers;
    }
    return n;
}

void hr_find_imbalances(const HrQuery *query, GPtrArray *findings, HrNotices *notices)
{
    HrPeers worst = {0};
    guint nodes = find_uneven(query, HR_ROWS_SOCKETS, notices, &worst);
    if (nodes > 0)
        add_socket_finding(query, &worst, nodes - 1, findings);

    guint sockets =
        hr_channels_plainly_even(query) ? 0 : find_uneven(query, HR_ROWS_CHANNELS, notices, &worst);
    if (sockets > 0)
        add_channel_finding(query, &worst, sockets - 1, findings);
}
