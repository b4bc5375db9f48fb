/* Fills a mapping from the counters' names and the counter rules. */
#include "platform/mapping-file.h"

#include "platform/rules.h"

typedef struct {
    HrMapping *mapping;
    HrCounter *counters;
    const HrMatch *matches; /* one per counter */
    guint n;
} Survey;

static void add_counter(HrMapping *mapping, const HrCounterName *offered, const HrMatch *match)
{
    HrCounter *counter = hr_mapping_ensure(mapping, offered);
    const HrRule *rule = match->rule;
    counter->cpu = rule && rule->unit->dies_per_socket ? -1 : match->cpu;
    if (!rule || !match->family)
        return;

    counter->family = g_strdup(match->family);
    counter->memory = rule->unit->memory;
    counter->per_core = rule->unit->per_core;
    if (rule->counts) {
        counter->direction = rule->direction;
        counter->bytes_per_count = counter->rule_bytes = rule->bytes;
    }
    if (counter->cumulative)
        hr_counter_leave_out(counter, _("It is the running total of another counter."));
    else if (!rule->counts && counter->memory == HR_MEMORY_LINK)
        hr_counter_leave_out(counter, _("Only the data that a socket sends is counted on links."));
    else if (!rule->counts)
        hr_counter_leave_out(counter, _("It counts only part of the traffic, or something else."));
    else if (rule->unit->group_total)
        hr_counter_leave_out(counter, _("Every core reports its whole group’s traffic. Use it only "
                                        "if one core of each group read it."));
    else
        hr_counter_use(counter);
}

/* Returns an HrMatch for each counter added. */
static GArray *match_labels(HrMapping *mapping, const HrOffer *offer, const HrRules *rules)
{
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(HrMatch));
    for (guint i = 0; i < offer->names->len && matches->len <= HR_MAX_COUNTERS; i++) {
        const HrCounterName *offered = &g_array_index(offer->names, HrCounterName, i);
        const char *plain = offered->total_of ? offered->total_of : offered->name;
        if (strchr(plain, ' ') || offered->stated.bytes_per_count != 0)
            continue;

        HrMatch match = hr_rules_match(rules, plain);
        const char *companion = match.rule ? match.rule->unit->only_with : NULL;
        if (companion && !hr_offer_find(offer, companion))
            continue;
        if (match.family || (!offered->total_of && (match.rule || match.cpu >= 0))) {
            add_counter(mapping, offered, &match);
            g_array_append_val(matches, match);
        }
    }
    return matches;
}

static guint socket_key(const Survey *survey, guint i)
{
    const HrMatch *match = &survey->matches[i];
    guint dies = match->rule ? match->rule->unit->dies_per_socket : 0;
    return dies ? match->die / dies : (guint)MAX(match->cpu, 0);
}

static guint64 channel_key(const Survey *survey, guint i)
{
    return (guint64)survey->matches[i].die << 32 | survey->matches[i].controller;
}

/* Whether two counters that are both in use look at the same controller. */
static gboolean same_controller(const Survey *survey, guint i, guint j)
{
    return survey->matches[i].family == survey->matches[j].family &&
           socket_key(survey, i) == socket_key(survey, j) &&
           channel_key(survey, i) == channel_key(survey, j);
}

/* Why a counter in use would count traffic that `other`, also in use, counts already; or NULL. */
static const char *overlap(const Survey *survey, guint i, guint other, const HrRules *rules)
{
    const HrRule *rule = survey->matches[i].rule, *other_rule = survey->matches[other].rule;
    if (rule == other_rule)
        return other < i && same_controller(survey, i, other) &&
                       survey->matches[i].cpu != survey->matches[other].cpu
                   ? _("It reads a controller that another counter reads already.")
                   : NULL;
    if (rule->unit == other_rule->unit || rule->unit->memory != other_rule->unit->memory ||
        !g_str_equal(survey->matches[i].family, survey->matches[other].family))
        return NULL;

    guint rank = 0, other_rank = 0;
    g_ptr_array_find(rules->units, rule->unit, &rank);
    g_ptr_array_find(rules->units, other_rule->unit, &other_rank);
    return other_rank < rank ? _("Other counters in the trace measure the same traffic.") : NULL;
}

static void drop_overlaps(Survey *survey, const HrRules *rules)
{
    for (guint i = 0; i < survey->n; i++) {
        for (guint j = 0; j < survey->n && survey->counters[i].used; j++) {
            const char *reason = survey->counters[j].used ? overlap(survey, i, j, rules) : NULL;
            if (reason)
                hr_counter_leave_out(&survey->counters[i], reason);
        }
    }
}

/* A controller's total is dropped beside its reads and writes, and kept beside only one of them. */
static void settle_total(Survey *survey, guint total)
{
    gboolean has[HR_DIRECTION_BOTH + 1] = {0};
    for (guint i = 0; i < survey->n; i++)
        if (survey->counters[i].used && same_controller(survey, i, total))
            has[survey->counters[i].direction] = TRUE;

    gboolean split = has[HR_DIRECTION_READ] && has[HR_DIRECTION_WRITE];
    for (guint i = 0; i < survey->n; i++) {
        HrCounter *counter = &survey->counters[i];
        if (counter->used && same_controller(survey, i, total) &&
            split == (counter->direction == HR_DIRECTION_BOTH))
            hr_counter_leave_out(counter, split ? _("Reads and writes are counted separately.")
                                                : _("It is part of a total that is counted."));
    }
}

static void add_distinct(GArray *keys, guint64 key)
{
    for (guint i = 0; i < keys->len; i++)
        if (g_array_index(keys, guint64, i) == key)
            return;
    g_array_append_val(keys, key);
}

static guint count_below(const GArray *keys, guint64 key)
{
    guint count = 0;
    for (guint i = 0; i < keys->len; i++)
        count += g_array_index(keys, guint64, i) < key;
    return count;
}

/* Only counters in use take up numbers, so that there are no holes; the others are placed among
 * them. With none in use, all do, as a start for the user's own mapping. */
static void number_sockets(Survey *survey)
{
    gboolean any_used = FALSE;
    for (guint i = 0; i < survey->n; i++)
        any_used |= survey->counters[i].used;

    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; i < survey->n; i++) {
        const HrCounter *counter = &survey->counters[i];
        if (counter->used || (!any_used && counter->cpu >= 0))
            add_distinct(keys, socket_key(survey, i));
    }
    for (guint i = 0; i < survey->n; i++)
        survey->counters[i].socket = count_below(keys, socket_key(survey, i));
}

static void number_channels(Survey *survey)
{
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autofree gboolean *done = g_new0(gboolean, survey->n);
    for (guint first = 0; first < survey->n; first++) {
        if (done[first])
            continue;
        g_autoptr(GArray) row = g_array_new(FALSE, FALSE, sizeof(guint));
        g_array_set_size(keys, 0);
        for (guint i = first; i < survey->n; i++) {
            const HrCounter *counter = &survey->counters[i];
            if (counter->socket != survey->counters[first].socket ||
                counter->memory != survey->counters[first].memory)
                continue;
            done[i] = TRUE;
            g_array_append_val(row, i);
            if (counter->used)
                add_distinct(keys, channel_key(survey, i));
        }
        for (guint k = 0; k < row->len; k++) {
            guint i = g_array_index(row, guint, k);
            survey->counters[i].channel = count_below(keys, channel_key(survey, i));
        }
    }
}

/* Says what is assumed about a unit in use, and which of the counters it needs are absent. */
static void explain_unit(const Survey *survey, const HrRules *rules, const HrUnit *unit)
{
    g_autoptr(GPtrArray) in_use = g_ptr_array_new();
    gboolean split = FALSE;
    const char *family = NULL;
    for (guint i = 0; i < survey->n; i++) {
        if (survey->counters[i].used && survey->matches[i].rule->unit == unit) {
            g_ptr_array_add(in_use, (gpointer)survey->matches[i].rule);
            split |= survey->counters[i].direction != HR_DIRECTION_BOTH;
            family = survey->matches[i].family;
        }
    }
    for (guint i = 0; family && i < rules->rules->len; i++) {
        const HrRule *rule = rules->rules->pdata[i];
        if (rule->unit != unit || !rule->counts)
            continue;
        gboolean present = g_ptr_array_find(in_use, rule, NULL);
        if (present && unit->unconfirmed)
            hr_notices_add(survey->mapping->notices, "unconfirmed-bytes",
                           _("Each count of the %s counters is taken as %g bytes, which is not "
                             "confirmed. Check the bandwidth with a benchmark such as STREAM."),
                           family, fabs(rule->bytes));
        if (!present && split == (rule->direction != HR_DIRECTION_BOTH))
            hr_notices_add(
                survey->mapping->notices, "counter-lacking",
                _("The trace lacks the counter %s, so its bandwidth and share of writes are "
                  "not exact. Record that counter too."),
                rule->event);
    }
}

static void add_stated(HrMapping *mapping, const HrCounterName *offered)
{
    const HrMeasure *stated = &offered->stated;
    HrCounter *counter = hr_mapping_ensure(mapping, offered);
    counter->family = g_strdup(stated->family);
    counter->socket = stated->socket;
    counter->memory = stated->memory;
    counter->channel = stated->channel;
    counter->extent = stated->extent;
    counter->direction = stated->direction;
    counter->bytes_per_count = stated->bytes_per_count;
    hr_counter_use(counter);
}

HrMapping *hr_mapping_recognise(const HrOffer *offer, GError **error)
{
    g_autoptr(HrRules) rules = hr_rules_load(error);
    if (!rules)
        return NULL;
    g_autoptr(HrMapping) mapping = hr_mapping_new_empty(offer->owner);
    g_autoptr(GArray) matches = match_labels(mapping, offer, rules);
    if (matches->len > HR_MAX_COUNTERS) {
        hr_fail(error, HR_ERROR_LIMIT, _("%s declares more than the limit of %d memory counters."),
                offer->owner, HR_MAX_COUNTERS);
        return NULL;
    }

    Survey survey = {mapping, (HrCounter *)mapping->counters->data, (HrMatch *)matches->data,
                     matches->len};
    drop_overlaps(&survey, rules);
    for (guint i = 0; i < survey.n; i++)
        if (survey.counters[i].used && survey.counters[i].direction == HR_DIRECTION_BOTH)
            settle_total(&survey, i);
    number_sockets(&survey);
    number_channels(&survey);
    for (guint i = 0; i < rules->units->len; i++)
        explain_unit(&survey, rules, rules->units->pdata[i]);

    mapping->sockets = offer->sockets;
    mapping->cores = offer->cores;
    for (guint i = 0; i < offer->names->len; i++)
        if (g_array_index(offer->names, HrCounterName, i).stated.bytes_per_count != 0)
            add_stated(mapping, &g_array_index(offer->names, HrCounterName, i));
    return g_steal_pointer(&mapping);
}
