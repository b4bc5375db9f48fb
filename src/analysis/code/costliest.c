/* Weighs many groups of code, so that only the costliest need whole tallies. */
#include "analysis/code/profile.h"

#include "base/shortlist.h"

/* Up to this many, tallies take little room, and one walk is quicker than two. */
#define FEW_GROUPS (1 << 16)

/* Any saturated time counts for more than all other time. */
static double cost_of(const HrWeight *weight, gboolean by_saturation)
{
    if (weight->count == 0 && weight->time == 0)
        return NAN;
    return by_saturation && weight->saturated > 0 ? weight->saturated : -1 / (1 + weight->time);
}

/* What the cheapest of the costliest top groups costs. */
static double find_bar(const HrGroups *groups, const HrWeight *weights, gboolean by_saturation,
                       gsize most)
{
    typedef struct {
        guint64 rank;
        double cost;
    } Entry;
    g_auto(HrShortlist) list = hr_shortlist_new(sizeof(Entry), most);
    for (guint i = 0; i < groups->n_groups; i++) {
        double cost = cost_of(&weights[i], by_saturation);
        if (groups->nodes[i].parent == HR_NO_GROUP && !isnan(cost))
            hr_shortlist_offer(&list, cost, &(Entry){0, cost});
    }
    hr_shortlist_close(&list);
    return list.items->len > 0 ? g_array_index(list.items, Entry, list.items->len - 1).cost : 0;
}

static void add_to_parents(const HrGroups *groups, HrWeight *weights)
{
    for (guint i = groups->n_groups; i-- > 0;) {
        if (groups->nodes[i].parent == HR_NO_GROUP)
            continue;
        HrWeight *parent = &weights[groups->nodes[i].parent];
        parent->time += weights[i].time;
        parent->saturated += weights[i].saturated;
        parent->count += weights[i].count;
    }
}

HrGroups *hr_groups_costliest(const HrScope *scope, const HrGroups *groups,
                              GArray *const *thread_spans, gboolean by_saturation, gsize most)
{
    if (groups->n_groups <= FEW_GROUPS || most == 0)
        return NULL;
    g_autofree HrWeight *weights = hr_profile_weigh(scope, groups, thread_spans);
    add_to_parents(groups, weights);
    double bar = find_bar(groups, weights, by_saturation, most);

    /* The first group is the rest. */
    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(HrGroupNode));
    GArray *origins = g_array_new(FALSE, TRUE, sizeof(guint32));
    g_array_append_vals(nodes, &(HrGroupNode){HR_NO_GROUP, HR_ROLE_REST}, 1);
    g_array_set_size(origins, 1);
    g_autofree guint32 *kept_as = g_new0(guint32, groups->n_groups);
    gsize n_omitted = 0;
    for (guint32 i = 0; i < groups->n_groups; i++) {
        HrGroupNode node = groups->nodes[i];
        gboolean is_top = node.parent == HR_NO_GROUP;
        double cost = cost_of(&weights[i], by_saturation);
        n_omitted += is_top && cost < bar;
        if (is_top ? !(cost >= bar) : (node.parent = kept_as[node.parent]) == 0)
            continue;
        kept_as[i] = nodes->len;
        g_array_append_val(nodes, node);
        g_array_append_val(origins, i);
    }

    guint32 *of_id = g_new(guint32, groups->n_ids);
    for (guint id = 0; id < groups->n_ids; id++)
        of_id[id] = kept_as[groups->of_id[id]];
    HrGroups *kept = hr_groups_new(groups->names, groups->grouping, of_id, nodes);
    kept->origins = (guint32 *)(gpointer)g_array_free(origins, FALSE);
    kept->n_omitted = n_omitted;
    return kept;
}
