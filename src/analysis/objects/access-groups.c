/* Sums the selected accesses into cells by context, thread and band. */
#include "analysis/objects/access-groups.h"

#include "analysis/code/code.h"
#include "analysis/code/sources.h"

const char *const hr_access_key_names[] = {"object", "site", "function", "line",
                                           "thread", "band", NULL};

static gboolean has(const HrAccessKeys *groupings, HrAccessKey grouping)
{
    for (guint i = 0; i < groupings->n; i++)
        if (groupings->levels[i] == grouping)
            return TRUE;
    return FALSE;
}

gpointer hr_access_keys_parse(const char *text, GError **error)
{
    g_autofree HrAccessKeys *groupings = g_new0(HrAccessKeys, 1);
    g_auto(GStrv) words = g_strsplit_set(text, ",;/ \t", -1);
    gboolean valid = TRUE;

    for (GStrv word = words; *word && valid; word++) {
        HrAccessKey grouping = 0;
        while (grouping < HR_N_ACCESS_KEYS &&
               g_ascii_strcasecmp(*word, hr_access_key_names[grouping]))
            grouping++;
        if (grouping == HR_N_ACCESS_KEYS)
            valid = **word == '\0';
        else if (!has(groupings, grouping))
            groupings->levels[groupings->n++] = grouping;
    }
    if (valid && groupings->n > 0)
        return g_steal_pointer(&groupings);

    hr_fail(error, HR_ERROR_USAGE,
            _("“%s” is not a grouping. List any of object, site, function, line, thread and "
              "band, as in function,object."),
            text);
    return NULL;
}

typedef struct {
    gboolean by_thread;
    HrBandTimes *bands; /* or NULL */
    HrInterner ids;     /* context << 32 | thread << 2 | band */
    GArray *sums;

    /* Throughout `known`, the band of threads that share these spans. */
    const GArray *known_for;
    HrSpan known;
    HrBand band;
} Count;

G_STATIC_ASSERT(HR_NO_BAND < 4);

static HrBand find_band(Count *count, guint32 thread, guint64 time)
{
    const GArray *identity = count->bands->thread_spans[0][thread];
    if (identity == count->known_for && time >= count->known.from && time < count->known.to)
        return count->band;

    count->known_for = identity;
    count->known = (HrSpan){time, HR_TIME_END};
    for (count->band = 0; count->band < HR_N_BANDS; count->band++) {
        const GArray *spans = count->bands->thread_spans[count->band][thread];
        guint index = spans ? hr_spans_find(spans, time) : 0;
        if (!spans || index == spans->len)
            continue;
        const HrSpan *span = &g_array_index(spans, HrSpan, index);
        count->known.to = MIN(count->known.to, span->from <= time ? span->to : span->from);
        if (span->from <= time)
            break;
    }
    return count->band;
}

static void count_run(const HrAccessRun *run, gpointer data)
{
    Count *count = data;
    for (const HrAccess *access = run->begin; access < run->end; access++) {
        guint32 thread = run->first_thread + access->thread;
        guint64 key = (guint64)access->context << 32 | (count->by_thread ? thread << 2 : 0) |
                      (count->bands ? find_band(count, thread, access->time) : HR_NO_BAND);
        guint32 id = hr_intern(&count->ids, &key, 1);
        if (G_UNLIKELY(id == count->sums->len))
            g_array_set_size(count->sums, id + 1);
        g_array_index(count->sums, HrContextSum, id).n++;
        g_array_index(count->sums, HrContextSum, id).cycles += access->cycles;
    }
}

typedef struct {
    const HrScope *scope;
    const HrAccessKeys *groupings;
    const HrSourceLine *only; /* or NULL */
    GArray *cells;

    /* For sites, functions and lines: the keys so far, and each object's or place's plus 1. */
    HrInterner keys[HR_N_ACCESS_KEYS];
    guint32 *key_of[HR_N_ACCESS_KEYS];
} Grouper;

static guint32 find_key(Grouper *grouper, HrAccessKey grouping, const HrContext *context)
{
    const HrAccesses *accesses = grouper->scope->accesses;
    gboolean by_site = grouping == HR_ACCESS_BY_SITE;
    if (!grouper->key_of[grouping])
        grouper->key_of[grouping] =
            g_new0(guint32, by_site ? accesses->objects->len : accesses->names->places->len);
    guint32 *known = &grouper->key_of[grouping][by_site ? context->object : context->place];
    if (G_UNLIKELY(!*known)) {
        const HrObject *object = hr_accesses_object(accesses, context->object);
        const HrPlace *place = hr_accesses_place(accesses, context->place);
        const guint64 keys[][2] = {
            [HR_ACCESS_BY_SITE] = {(guintptr)object->allocation,
                                   object->allocation ? 0 : object->kind},
            [HR_ACCESS_BY_FUNCTION] = {(guintptr)place->function},
            [HR_ACCESS_BY_LINE] = {(guintptr)place->file, place->line},
        };
        *known = hr_intern(&grouper->keys[grouping], keys[grouping], 2) + 1;
    }
    return *known - 1;
}

static void add_cell(Grouper *grouper, guint64 key, HrContextSum sum)
{
    const HrAccesses *accesses = grouper->scope->accesses;
    HrAccessCell cell = {.context = key >> 32, .sum = sum};
    const HrContext *context = hr_accesses_context(accesses, cell.context);
    if (grouper->only &&
        !hr_source_line_is(grouper->only, hr_accesses_place(accesses, context->place)) &&
        !hr_source_line_is(grouper->only,
                           hr_accesses_object(accesses, context->object)->allocation))
        return;

    for (guint i = 0; i < grouper->groupings->n; i++) {
        HrAccessKey grouping = grouper->groupings->levels[i];
        cell.keys[i] = grouping == HR_ACCESS_BY_OBJECT   ? context->object
                       : grouping == HR_ACCESS_BY_THREAD ? (guint32)key >> 2
                       : grouping == HR_ACCESS_BY_BAND   ? key & 3
                                                         : find_key(grouper, grouping, context);
    }
    g_array_append_val(grouper->cells, cell);
}

/* By counting, from the last level to the first. The cells themselves move only once. */
static void sort_cells(HrAccessCell *cells, guint n, guint n_levels)
{
    g_autofree guint32 *order = g_new(guint32, n), *before = g_new(guint32, n);
    guint32 bounds[HR_N_ACCESS_KEYS] = {0};
    for (guint i = 0; i < n; i++) {
        order[i] = i;
        for (guint level = 0; level < n_levels; level++)
            bounds[level] = MAX(bounds[level], cells[i].keys[level] + 1);
    }
    for (guint level = n_levels; level-- > 0;) {
        g_autofree guint32 *places = g_new0(guint32, (gsize)bounds[level] + 1);
        for (guint i = 0; i < n; i++) {
            places[cells[i].keys[level] + 1]++;
            before[i] = order[i];
        }
        for (guint32 key = 1; key < bounds[level]; key++)
            places[key] += places[key - 1];
        for (guint i = 0; i < n; i++)
            order[places[cells[before[i]].keys[level]]++] = before[i];
    }
    for (guint32 start = 0, at, from; start < n; start++) {
        HrAccessCell first = cells[start];
        for (at = start; (from = order[at]) != at; at = from) {
            cells[at] = from == start ? first : cells[from];
            order[at] = at;
        }
    }
}

static gboolean group_finely(Grouper *grouper, GError **error)
{
    const HrScope *scope = grouper->scope;
    g_autoptr(HrBandTimes) bands = NULL;
    if (has(grouper->groupings, HR_ACCESS_BY_BAND) &&
        hr_run_series(scope->query->run, HR_ROWS_SOCKETS)->len > 0) {
        g_autoptr(HrScope) program = hr_scope_new(scope->query, error);
        if (!program || !(bands = hr_band_times_new(program, error)))
            return FALSE;
    }

    g_autoptr(GArray) sums = g_array_new(FALSE, TRUE, sizeof(HrContextSum));
    Count count = {has(grouper->groupings, HR_ACCESS_BY_THREAD), bands, .sums = sums};
    gboolean done = hr_accesses_visit(scope, count_run, &count, error);
    for (guint i = 0; done && i < sums->len; i++)
        add_cell(grouper, *hr_interner_key(&count.ids, i, 1), g_array_index(sums, HrContextSum, i));
    hr_interner_clear(&count.ids);
    return done;
}

static gboolean group_by_context(Grouper *grouper, GError **error)
{
    g_autofree HrContextSum *sums = hr_accesses_sum(grouper->scope, error);
    for (guint64 i = 0; sums && i < grouper->scope->accesses->contexts->len; i++)
        if (sums[i].n > 0)
            add_cell(grouper, i << 32, sums[i]);
    return sums != NULL;
}

GArray *hr_accesses_cells(const HrScope *scope, const HrAccessKeys *groupings, GError **error)
{
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(HrAccessCell));
    Grouper grouper = {scope, groupings, hr_options_value(scope->query->options, "line"), cells};
    gboolean fine = has(groupings, HR_ACCESS_BY_THREAD) || has(groupings, HR_ACCESS_BY_BAND);
    gboolean done = (fine ? group_finely : group_by_context)(&grouper, error);
    for (HrAccessKey grouping = 0; grouping < HR_N_ACCESS_KEYS; grouping++) {
        hr_interner_clear(&grouper.keys[grouping]);
        g_free(grouper.key_of[grouping]);
    }
    return done ? g_steal_pointer(&cells) : NULL;
}

GArray *hr_accesses_group(const HrScope *scope, const HrAccessKeys *groupings, GError **error)
{
    GArray *cells = hr_accesses_cells(scope, groupings, error);
    if (cells)
        sort_cells((HrAccessCell *)(gpointer)cells->data, cells->len, groupings->n);
    return cells;
}
