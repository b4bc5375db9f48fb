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

static void add_cell(GArray *cells, const HrScope *scope, const HrAccessKeys *groupings,
                     HrInterner *names, guint64 key, HrContextSum sum)
{
    const HrAccesses *accesses = scope->accesses;
    HrAccessCell cell = {.context = key >> 32, .sum = sum};
    const HrContext *context = hr_accesses_context(accesses, cell.context);
    const HrObject *object = hr_accesses_object(accesses, context->object);
    const HrPlace *place = hr_accesses_place(accesses, context->place);
    const HrSourceLine *only = hr_options_value(scope->query->options, "line");
    if (only && !hr_source_line_is(only, place) && !hr_source_line_is(only, object->allocation))
        return;

    const guint64 site[] = {(guintptr)object->allocation, object->allocation ? 0 : object->kind};
    const guint64 function[] = {(guintptr)place->function, 0};
    const guint64 line[] = {(guintptr)place->file, place->line};

    const guint32 keys[HR_N_ACCESS_KEYS] = {
        [HR_ACCESS_BY_OBJECT] = context->object,
        [HR_ACCESS_BY_SITE] = hr_intern(names, site, 2),
        [HR_ACCESS_BY_FUNCTION] = hr_intern(names, function, 2),
        [HR_ACCESS_BY_LINE] = hr_intern(names, line, 2),
        [HR_ACCESS_BY_THREAD] = (guint32)key >> 2,
        [HR_ACCESS_BY_BAND] = key & 3,
    };
    for (guint i = 0; i < groupings->n; i++)
        cell.keys[i] = keys[groupings->levels[i]];
    g_array_append_val(cells, cell);
}

static int compare_cells(gconstpointer a, gconstpointer b)
{
    const guint32 *x = ((const HrAccessCell *)a)->keys, *y = ((const HrAccessCell *)b)->keys;
    for (guint i = 0; i < HR_N_ACCESS_KEYS; i++)
        if (x[i] != y[i])
            return x[i] < y[i] ? -1 : 1;
    return 0;
}

static gboolean group_finely(const HrScope *scope, const HrAccessKeys *groupings, HrInterner *names,
                             GArray *cells, GError **error)
{
    g_autoptr(HrBandTimes) bands = NULL;
    if (has(groupings, HR_ACCESS_BY_BAND) &&
        hr_run_series(scope->query->run, HR_ROWS_SOCKETS)->len > 0) {
        g_autoptr(HrScope) program = hr_scope_new(scope->query, error);
        if (!program || !(bands = hr_band_times_new(program, error)))
            return FALSE;
    }

    g_autoptr(GArray) sums = g_array_new(FALSE, TRUE, sizeof(HrContextSum));
    Count count = {has(groupings, HR_ACCESS_BY_THREAD), bands, .sums = sums};
    gboolean done = hr_accesses_visit(scope, count_run, &count, error);
    for (guint i = 0; done && i < sums->len; i++)
        add_cell(cells, scope, groupings, names, *hr_interner_key(&count.ids, i, 1),
                 g_array_index(sums, HrContextSum, i));
    hr_interner_clear(&count.ids);
    return done;
}

static gboolean group_by_context(const HrScope *scope, const HrAccessKeys *groupings,
                                 HrInterner *names, GArray *cells, GError **error)
{
    g_autofree HrContextSum *sums = hr_accesses_sum(scope, error);
    for (guint64 i = 0; sums && i < scope->accesses->contexts->len; i++)
        if (sums[i].n > 0)
            add_cell(cells, scope, groupings, names, i << 32, sums[i]);
    return sums != NULL;
}

GArray *hr_accesses_group(const HrScope *scope, const HrAccessKeys *groupings, GError **error)
{
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(HrAccessCell));
    g_auto(HrInterner) names = {0};
    gboolean fine = has(groupings, HR_ACCESS_BY_THREAD) || has(groupings, HR_ACCESS_BY_BAND);
    if (!(fine ? group_finely : group_by_context)(scope, groupings, &names, cells, error))
        return NULL;
    g_array_sort(cells, compare_cells);
    return g_steal_pointer(&cells);
}
