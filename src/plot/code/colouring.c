/* Makes a colouring: its keys, which of them the run has, and their colours and names. */
#include "plot/code/colouring.h"

#include "base/parallel.h"

#define HIGHEST_IPC 16
#define MOST_BLOCKS 16

static guint32 key_of_name(HrKeys *keys, GHashTable *known, const HrGroup *group)
{
    const char *name = group->function ? group->function : group->name;
    const char **slot = g_hash_table_lookup(known, name);
    if (!slot) {
        slot = &keys->names[keys->n++];
        *slot = name;
        g_hash_table_insert(known, (gpointer)name, (gpointer)slot);
    }
    return slot - keys->names;
}

/* Groups with one name share a key. */
static void name_keys(HrKeys *keys, HrRun *run, HrGrouping grouping)
{
    const HrGroups *groups = hr_groups_get(run, grouping);
    keys->of_id = g_new(guint32, groups->n_ids);
    keys->names = g_new0(const char *, HR_KEY_FIRST + groups->n_groups);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(HrInterner) functions = {0};
    g_autofree guint32 *of_group = g_new(guint32, groups->n_groups);
    g_autofree guint32 *of_function = g_new0(guint32, groups->n_groups);
    for (guint i = 0; i < groups->n_groups; i++) {
        HrGroup outline = hr_groups_outline(groups, i);
        guint32 function = hr_group_function(&outline, &functions);
        guint32 *key = function == HR_NO_GROUP ? &(guint32){0} : &of_function[function];
        if (*key == 0)
            *key = key_of_name(keys, known, hr_groups_at(groups, i));
        of_group[i] = *key;
    }
    for (guint id = 0; id < groups->n_ids; id++)
        keys->of_id[id] = of_group[groups->of_id[id]];
}

typedef struct {
    HrColouring colouring;
    GCancellable *cancellable;
    guint n_blocks;
    guint64 *times; /* a row of keys for each block of threads */
} Survey;

static void add_time(guint row, HrSpan span, guint32 key, gpointer times)
{
    ((guint64 *)times)[key] += span.to - span.from;
}

static void survey_block(gsize block, gpointer data)
{
    const Survey *survey = data;
    const HrPlacement *placement = survey->colouring.scope->placement;
    gsize first = block * placement->n_selected / survey->n_blocks;
    gsize end = (block + 1) * placement->n_selected / survey->n_blocks;
    /* Apart from the others', with which they would share cache lines. */
    g_autofree guint64 *times = g_new0(guint64, survey->colouring.keys->n);
    hr_colouring_walk(&survey->colouring, placement->selected + first, end - first,
                      (HrSpan){0, HR_TIME_END}, survey->cancellable, add_time, times);
    memcpy(&survey->times[block * survey->colouring.keys->n], times,
           survey->colouring.keys->n * sizeof *times);
}

static void find_leading(HrKeys *keys)
{
    for (guint32 key = HR_KEY_FIRST; key < keys->n; key++) {
        guint place = keys->n_leading;
        while (place > 0 && keys->times[keys->leading[place - 1]] < keys->times[key])
            place--;
        if (keys->times[key] == 0 || place == HR_N_CATEGORIES)
            continue;
        keys->n_leading = MIN(keys->n_leading + 1, HR_N_CATEGORIES);
        memmove(&keys->leading[place + 1], &keys->leading[place],
                (keys->n_leading - 1 - place) * sizeof key);
        keys->leading[place] = key;
    }
}

static void keys_free(gpointer data)
{
    HrKeys *keys = data;
    g_free(keys->of_id);
    g_free((gpointer)keys->names);
    g_free(keys->times);
    g_free(keys);
}

static gpointer keys_new(gconstpointer from, guint number, GCancellable *cancellable,
                         GError **error)
{
    Survey survey = {*(const HrColouring *)from, cancellable, MIN(hr_jobs(), MOST_BLOCKS)};
    HrColourRanks by = survey.colouring.by;
    HrKeys *keys = g_new0(HrKeys, 1);
    survey.colouring.keys = keys;
    keys->n = HR_KEY_FIRST + (by == HR_RANKS_BUDGET ? HR_N_SPENT
                              : by == HR_RANKS_IPC  ? HIGHEST_IPC * HR_IPC_STEPS
                                                    : 0);
    if (by == HR_RANKS_FUNCTION || by == HR_RANKS_CALL)
        name_keys(keys, survey.colouring.query->run, survey.colouring.grouping);

    g_autofree guint64 *times = survey.times = g_new(guint64, (gsize)survey.n_blocks * keys->n);
    hr_parallel_for(survey.n_blocks, survey_block, &survey);
    keys->times = g_new0(guint64, keys->n);
    for (gsize i = 0; i < (gsize)survey.n_blocks * keys->n; i++)
        keys->times[i % keys->n] += times[i];
    find_leading(keys);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        g_clear_pointer(&keys, keys_free);
    return keys;
}

static double ipc_of(guint32 key)
{
    return (double)(key - HR_KEY_FIRST) / HR_IPC_STEPS;
}

static HrShading fit_ipc(const HrKeys *keys)
{
    double total = 0, before = 0, low = 0, high = 1;
    for (guint32 key = HR_KEY_FIRST; key < keys->n; key++)
        total += (double)keys->times[key];
    for (guint32 key = HR_KEY_FIRST; key < keys->n && total > 0; key++) {
        low = before <= HR_SHADING_OUTLIERS * total ? ipc_of(key) : low;
        high = before < (1 - HR_SHADING_OUTLIERS) * total ? ipc_of(key) : high;
        before += (double)keys->times[key];
    }
    return hr_shading_fit(low, high);
}

static HrGrouping grouping_for(const HrQuery *query, HrColourRanks by)
{
    HrGrouping chosen = hr_grouping_chosen(query);
    if (by != HR_RANKS_FUNCTION)
        return HR_BY_CALL;
    return chosen >= HR_BY_COMPUTATION && hr_grouping_available(query->run, chosen)
               ? chosen
               : hr_grouping_finest(query->run);
}

HrColouring *hr_colouring_new(const HrQuery *query, GError **error)
{
    static const HrCached keys = {keys_new, keys_free};
    HrColourRanks by = hr_ranks_colouring(query);
    const HrWaits *waits = hr_query_require(query, hr_ranks_colouring_needs(by), error)
                               ? hr_waits_get(query, error)
                               : NULL;
    if (!waits)
        return NULL;

    g_autoptr(HrSelection) everything = hr_selection_new();
    g_autoptr(HrColouring) colouring = g_new(HrColouring, 1);
    *colouring = (HrColouring){by, grouping_for(query, by), hr_query_copy(query), .waits = waits};
    hr_query_select(colouring->query, everything);
    g_clear_object(&colouring->query->cancellable);
    colouring->scope = hr_scope_new_judged(colouring->query, error);
    if (!colouring->scope || !hr_placement_prepare(colouring->scope->placement, query, error))
        return NULL;
    colouring->start_up = hr_spans_left_out(colouring->scope, HR_SPENT_START_UP);
    colouring->not_traced = hr_spans_left_out(colouring->scope, HR_SPENT_NOT_TRACED);

    guint variant =
        by == HR_RANKS_BUDGET ? hr_query_get(query, "with-startup") != NULL : colouring->grouping;
    colouring->keys = hr_cache_get(query->run->cache, &keys, by * HR_N_GROUPINGS + variant,
                                   colouring, query->cancellable, error);
    if (colouring->keys && by == HR_RANKS_IPC)
        colouring->shading = hr_shading_asked(query, fit_ipc(colouring->keys));
    else if (by == HR_RANKS_STRESS)
        colouring->shading = hr_stress_shading(query);
    return colouring->keys ? g_steal_pointer(&colouring) : NULL;
}

void hr_colouring_free(HrColouring *colouring)
{
    g_clear_pointer(&colouring->scope, hr_scope_free);
    g_clear_pointer(&colouring->start_up, g_array_unref);
    g_clear_pointer(&colouring->not_traced, g_array_unref);
    hr_query_free(colouring->query);
    g_free(colouring);
}

static gboolean is_shaded(const HrColouring *colouring)
{
    return colouring->by == HR_RANKS_STRESS || colouring->by == HR_RANKS_IPC;
}

/* What a colouring is not about is grey, and the palest of it is what takes most of the time. */
static HrColour plain_colour(const HrColouring *colouring, const HrStyle *style, guint32 key)
{
    if (key == HR_KEY_COLLECTIVE)
        return (HrColour)HR_RGB(0xc061cb);
    gboolean pale = key == (colouring->by == HR_RANKS_FUNCTION ? HR_KEY_CALL : HR_KEY_COMPUTING);
    return hr_spent_colour(style, pale ? HR_SPENT_START_UP : HR_SPENT_OTHER);
}

guint32 *hr_colouring_palette(const HrColouring *colouring, const HrStyle *style)
{
    const HrKeys *keys = colouring->keys;
    guint32 *palette = g_new(guint32, keys->n);
    guint32 other = hr_colour_pixel(hr_spent_colour(style, HR_SPENT_OTHER));
    for (guint32 key = 0; key < keys->n; key++)
        palette[key] =
            key < HR_KEY_FIRST ? hr_colour_pixel(plain_colour(colouring, style, key))
            : keys->names      ? other
            : colouring->by == HR_RANKS_IPC
                ? hr_colour_pixel(hr_shading_colour(&colouring->shading, style, ipc_of(key)))
                : hr_colour_pixel(hr_spent_colour(style, key - HR_KEY_FIRST));
    for (guint i = 0; keys->names && i < keys->n_leading; i++)
        palette[keys->leading[i]] = hr_colour_pixel(hr_category_colour(style, i));
    return palette;
}

const char *hr_colouring_name(const HrColouring *colouring, guint32 key)
{
    if (key == HR_KEY_COLLECTIVE)
        return _("Collective");
    if (key == HR_KEY_CALL)
        return is_shaded(colouring) ? _("Other MPI") : _("MPI");
    if (key == HR_KEY_COMPUTING || is_shaded(colouring))
        return colouring->by == HR_RANKS_FUNCTION ? _("Other code") : _("Computing");
    return colouring->keys->names ? colouring->keys->names[key]
                                  : _(hr_categories[key - HR_KEY_FIRST].title);
}

static void add_plain_key(const HrColouring *colouring, HrLegend *legend, guint32 key,
                          const char *label)
{
    if (colouring->keys->times[key] > 0)
        hr_legend_key(legend, plain_colour(colouring, legend->style, key),
                      label ? label : hr_colouring_name(colouring, key));
}

static void add_named_keys(const HrColouring *colouring, HrLegend *legend)
{
    const HrKeys *keys = colouring->keys;
    gboolean calls = colouring->by == HR_RANKS_CALL;
    guint n_used = !calls && keys->times[HR_KEY_COMPUTING] > 0;
    for (guint32 key = HR_KEY_FIRST; key < keys->n; key++)
        n_used += keys->times[key] > 0;
    for (guint i = 0; i < keys->n_leading; i++)
        hr_legend_key(legend, hr_category_colour(legend->style, i), keys->names[keys->leading[i]]);
    if (n_used > keys->n_leading)
        hr_legend_key(legend, hr_spent_colour(legend->style, HR_SPENT_OTHER),
                      calls ? _("Other MPI") : _("Other code"));
    add_plain_key(colouring, legend, calls ? HR_KEY_COMPUTING : HR_KEY_CALL, NULL);
}

void hr_colouring_legend(const HrColouring *colouring, HrLegend *legend)
{
    const HrKeys *keys = colouring->keys;
    if (keys->names) {
        add_named_keys(colouring, legend);
    } else if (is_shaded(colouring)) {
        gboolean ipc = colouring->by == HR_RANKS_IPC;
        hr_legend_shading(legend, &colouring->shading,
                          ipc ? _("Computing, at IPC") : _("Computing, at stress"), "");
        if (ipc)
            add_plain_key(colouring, legend, HR_KEY_COMPUTING, _("Not counted"));
        add_plain_key(colouring, legend, HR_KEY_COLLECTIVE, NULL);
        add_plain_key(colouring, legend, HR_KEY_CALL, NULL);
    } else {
        for (HrSpent category = 0; category < HR_N_SPENT; category++)
            if (keys->times[HR_KEY_FIRST + category] > 0)
                hr_legend_key(legend, hr_spent_colour(legend->style, category),
                              _(hr_categories[category].title));
    }
}
