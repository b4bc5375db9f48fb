/* Builds a table for each of two runs, and pairs their rows by name and source location. */
#include "analysis/compare/compare.h"

#include "analysis/code/code.h"
#include "analysis/findings/findings.h"
#include "analysis/objects/objects.h"

#define ABSENT G_MAXSIZE

/* Rows are compared by an amount, which is 0 in a run that lacks the row, and by a level. */
typedef struct {
    const HrArea *area;
    const char *amount, *level;
    HrColumn columns[6]; /* of each: A, B and the change */
} Measures;

static const Measures code_measures = {
    &hr_code_area,
    "seconds",
    "stress",
    {
        {"seconds_a", N_("Time A"), "s", HR_COLUMN_REAL, 4, 0,
         N_("Summed over ranks and threads.")},
        {"seconds_b", N_("Time B"), "s", HR_COLUMN_REAL, 4},
        {"seconds_change", N_("Change"), "s", HR_COLUMN_REAL, 4},
        {"stress_a", N_("Stress A"), NULL, HR_COLUMN_REAL, 2, HR_COLUMN_STRESS},
        {"stress_b", N_("Stress B"), NULL, HR_COLUMN_REAL, 2, HR_COLUMN_STRESS},
        {"stress_change", N_("Change"), NULL, HR_COLUMN_REAL, 2},
    },
};

static const Measures object_measures = {
    &hr_objects_area,
    "loads",
    "mean_latency_cycles",
    {
        {"loads_a", N_("Loads A"), NULL, HR_COLUMN_REAL, 0, 0, N_("The number of samples.")},
        {"loads_b", N_("Loads B"), NULL, HR_COLUMN_REAL},
        {"loads_change", N_("Change"), NULL, HR_COLUMN_REAL},
        {"mean_latency_cycles_a", N_("Latency A"), "cycles", HR_COLUMN_REAL, 1},
        {"mean_latency_cycles_b", N_("Latency B"), "cycles", HR_COLUMN_REAL, 1},
        {"mean_latency_cycles_change", N_("Change"), "cycles", HR_COLUMN_REAL, 1},
    },
};

/* A row of each run's table; one may be ABSENT. */
typedef struct {
    gsize row[2];
    double rank; /* higher comes first */
} Pair;

typedef struct {
    HrTable *tables[2];
    GArray *pairs;
} Matching;

static void matching_clear(Matching *matching)
{
    g_clear_pointer(&matching->tables[0], hr_table_free);
    g_clear_pointer(&matching->tables[1], hr_table_free);
    g_clear_pointer(&matching->pairs, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matching, matching_clear)

static const char *text_of(const HrTable *table, gsize row, const char *column)
{
    return row != ABSENT && hr_table_column(table, column) >= 0 ? hr_table_text(table, row, column)
                                                                : NULL;
}

/* Rows that are alike in one table get a serial number, so the nth meets the other's nth. */
static char *row_key(const HrTable *table, gsize row, const char *const *columns, GHashTable *seen)
{
    GString *key = g_string_new(NULL);
    for (; *columns; columns++) {
        const char *text = text_of(table, row, *columns);
        g_string_append_printf(key, "%s\n", text ? text : "");
    }
    guint serial = GPOINTER_TO_UINT(g_hash_table_lookup(seen, key->str));
    g_hash_table_insert(seen, g_strdup(key->str), GUINT_TO_POINTER(serial + 1));
    g_string_append_printf(key, "%u", serial);
    return g_string_free(key, FALSE);
}

static gboolean match(const HrQuery *query, const HrTableKind *kind, const char *const *columns,
                      Matching *matching, GError **error)
{
    for (guint side = 0; side < 2; side++) {
        g_autoptr(HrQuery) own = hr_compare_side(query, side);
        matching->tables[side] = hr_table_build(kind, own, error);
        if (!matching->tables[side])
            return FALSE;
    }

    matching->pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint side = 0; side < 2; side++) {
        const HrTable *table = matching->tables[side];
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (gsize row = 0; row < table->n_rows; row++) {
            g_autofree char *key = row_key(table, row, columns, seen);
            guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
            if (place == 0) {
                g_array_append_vals(matching->pairs, &(Pair){{ABSENT, ABSENT}}, 1);
                place = matching->pairs->len;
                g_hash_table_insert(places, g_steal_pointer(&key), GUINT_TO_POINTER(place));
            }
            g_array_index(matching->pairs, Pair, place - 1).row[side] = row;
        }
    }
    return TRUE;
}

static int compare_pairs(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(((const Pair *)b)->rank, ((const Pair *)a)->rank);
}

static double number_of(const Matching *matching, const Pair *pair, guint side, const char *column,
                        double absent)
{
    return pair->row[side] == ABSENT
               ? absent
               : hr_table_number(matching->tables[side], pair->row[side], column);
}

/* From B where it has the row, since that is the run whose source the user has now. */
static const char *either(const Matching *matching, const Pair *pair, const char *column)
{
    guint side = pair->row[1] != ABSENT;
    return text_of(matching->tables[side], pair->row[side], column);
}

static void copy_place(HrTable *table, gsize row, const Matching *matching, const Pair *pair)
{
    guint side = pair->row[1] != ABSENT;
    const HrRowInfo *source = hr_table_info(matching->tables[side], pair->row[side]);
    hr_table_set_source(table, row, source->file, source->line);
}

static void add_pair(HrTable *table, const Matching *matching, const Pair *pair,
                     const Measures *measures)
{
    double amount[2], level[2];
    for (guint side = 0; side < 2; side++) {
        amount[side] = number_of(matching, pair, side, measures->amount, 0);
        level[side] = number_of(matching, pair, side, measures->level, NAN);
    }
    const char *only = pair->row[0] == ABSENT ? "B" : pair->row[1] == ABSENT ? "A" : NULL;
    gsize row = hr_table_append(
        table, HR_TEXT(either(matching, pair, "name")), HR_TEXT(either(matching, pair, "location")),
        HR_TEXT(only), HR_REAL(amount[0]), HR_REAL(amount[1]), HR_REAL(amount[1] - amount[0]),
        HR_REAL(level[0]), HR_REAL(level[1]), HR_REAL(level[1] - level[0]));
    copy_place(table, row, matching, pair);
}

/* The notice about short code points at a column that a comparison has not got. */
static void copy_notices(HrTable *table, const HrNotices *notices)
{
    for (guint i = 0; i < notices->len; i++) {
        const HrNotice *notice = hr_notices_get(notices, i);
        hr_notices_add(table->notices, notice->kind, "%s",
                       g_str_equal(notice->kind, "unresolved")
                           ? _("Code that runs for less than the time between two counter readings "
                               "shares its stress with what ran around it.")
                           : notice->text);
    }
}

static HrTable *compare_rows(const HrQuery *query, const char *name, const Measures *measures,
                             GError **error)
{
    static const char *const key[] = {"name", "function", "location", NULL};
    g_auto(Matching) matching = {0};
    if (!match(query, hr_area_table(measures->area, name), key, &matching, error))
        return NULL;

    for (guint i = 0; i < matching.pairs->len; i++) {
        Pair *pair = &g_array_index(matching.pairs, Pair, i);
        pair->rank = fabs(number_of(&matching, pair, 1, measures->amount, 0) -
                          number_of(&matching, pair, 0, measures->amount, 0));
    }
    g_array_sort(matching.pairs, compare_pairs);

    HrColumn columns[3 + G_N_ELEMENTS(measures->columns)] = {
        {"name", N_("Name"), NULL, HR_COLUMN_TEXT},
        {"location", N_("Location"), NULL, HR_COLUMN_TEXT},
        {"only_in", N_("Only in"), NULL, HR_COLUMN_TEXT},
    };
    memcpy(columns + 3, measures->columns, sizeof measures->columns);
    g_autofree char *title = g_strdup_printf(_("%s: A against B"), matching.tables[0]->title);
    HrTable *table = hr_table_new(title, columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < matching.pairs->len; i++)
        add_pair(table, &matching, &g_array_index(matching.pairs, Pair, i), measures);
    if (measures == &code_measures)
        hr_compare_explain_placement(query, table->notices);
    copy_notices(table, matching.tables[0]->notices);
    copy_notices(table, matching.tables[1]->notices);
    hr_table_hide_unknown(table);
    return table;
}

HrTable *hr_compare_mpi(const HrQuery *query, GError **error)
{
    return compare_rows(query, "mpi", &code_measures, error);
}

HrTable *hr_compare_call_sites(const HrQuery *query, GError **error)
{
    return compare_rows(query, "call-sites", &code_measures, error);
}

HrTable *hr_compare_computations(const HrQuery *query, GError **error)
{
    return compare_rows(query, "computations", &code_measures, error);
}

HrTable *hr_compare_functions(const HrQuery *query, GError **error)
{
    return compare_rows(query, "functions", &code_measures, error);
}

HrTable *hr_compare_openmp(const HrQuery *query, GError **error)
{
    return compare_rows(query, "openmp", &code_measures, error);
}

HrTable *hr_compare_objects(const HrQuery *query, GError **error)
{
    return compare_rows(query, "objects", &object_measures, error);
}

HrTable *hr_compare_findings(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"change", N_("Change"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"status", N_("In B"), NULL, HR_COLUMN_TEXT},
        {"kind", N_("Kind"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"subject", N_("Subject"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"text", N_("Finding"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
    };
    static const char *const changes[] = {"stayed", "went", "came"};
    static const char *const statuses[] = {N_("still there"), N_("gone"), N_("new")};
    static const char *const key[] = {"kind", "subject", NULL};
    g_auto(Matching) matching = {0};
    if (!match(query, hr_area_table(&hr_findings_area, "findings"), key, &matching, error))
        return NULL;

    for (guint i = 0; i < matching.pairs->len; i++) {
        Pair *pair = &g_array_index(matching.pairs, Pair, i);
        pair->rank = 2 * (pair->row[0] == ABSENT) + (pair->row[1] == ABSENT);
    }
    g_array_sort(matching.pairs, compare_pairs);

    HrTable *table = hr_table_new(_("Findings that came or went"), columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < matching.pairs->len; i++) {
        const Pair *pair = &g_array_index(matching.pairs, Pair, i);
        guint change = (guint)pair->rank;
        gsize row = hr_table_append(table, HR_TEXT(changes[change]), HR_TEXT(_(statuses[change])),
                                    HR_TEXT(either(&matching, pair, "kind")),
                                    HR_TEXT(either(&matching, pair, "subject")),
                                    HR_TEXT(either(&matching, pair, "text")));
        copy_place(table, row, &matching, pair);
    }

    hr_compare_explain_placement(query, table->notices);

    /* A finding also seems to go when B lacks the counters that would show it. */
    for (guint side = 0; side < 2; side++) {
        const HrNotices *own = matching.tables[side]->notices,
                        *other = matching.tables[!side]->notices;
        for (guint i = 0; i < own->len; i++)
            if (!hr_notices_find(other, hr_notices_get(own, i)->kind))
                hr_notices_add(table->notices, hr_notices_get(own, i)->kind, "%c: %s", "AB"[side],
                               hr_notices_get(own, i) -> text);
    }
    return table;
}
