/* Puts entries that differ only in their lines into families, and pairs those of each family. */
#include "analysis/compare/matching.h"

#include "base/order.h"

#define ARROW "→ "

typedef struct {
    GPtrArray *sides[2]; /* HrEntry, by line */
} Family;

static void family_free(gpointer data)
{
    Family *family = data;
    g_ptr_array_unref(family->sides[0]);
    g_ptr_array_unref(family->sides[1]);
    g_free(family);
}

/* Leaves out the numbers after a colon or an arrow, as in "a.c:12 → 20" or "malloc at a.c:12". */
static void append_without_lines(GString *key, const char *text)
{
    for (const char *c = text ? text : ""; *c;) {
        gsize mark = *c == ':' ? 1 : strncmp(c, ARROW, strlen(ARROW)) == 0 ? strlen(ARROW) : 0;
        g_string_append_len(key, c, MAX(mark, 1));
        c += mark ? mark + strspn(c + mark, "0123456789") : 1;
    }
    g_string_append_c(key, '\n');
}

static char *family_key(const HrEntry *entry)
{
    GString *key = g_string_new(NULL);
    append_without_lines(key, entry->name);
    append_without_lines(key, entry->function);
    append_without_lines(key, entry->location);
    return g_string_free(key, FALSE);
}

static int compare_shifted(const HrEntry *a, gint64 shift, const HrEntry *b)
{
    int order = HR_COMPARE(a->line + shift, (gint64)b->line);
    return order ? order : HR_COMPARE(a->end_line ? a->end_line + shift : 0, (gint64)b->end_line);
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    const HrEntry *x = *(const HrEntry *const *)a, *y = *(const HrEntry *const *)b;
    int order = compare_shifted(x, 0, y);
    return order ? order : strcmp(x->name, y->name);
}

static gint64 line_at(const GPtrArray *entries, guint index)
{
    return ((const HrEntry *)entries->pdata[index])->line;
}

/* Counts the entries that meet when A's move down by `shift`. With `rest`, it also adds those to
 * `matches`, and the others to `rest`. */
static guint meet(const Family *family, gint64 shift, GArray *matches, Family *rest)
{
    const GPtrArray *a = family->sides[0], *b = family->sides[1];
    guint met = 0;
    for (guint i = 0, k = 0; i < a->len || k < b->len;) {
        int order = i == a->len   ? 1
                    : k == b->len ? -1
                                  : compare_shifted(a->pdata[i], shift, b->pdata[k]);
        if (rest && order == 0)
            g_array_append_vals(matches, &(HrMatch){{a->pdata[i], b->pdata[k]}}, 1);
        else if (rest)
            g_ptr_array_add(rest->sides[order > 0], order > 0 ? b->pdata[k] : a->pdata[i]);
        met += order == 0;
        i += order <= 0;
        k += order >= 0;
    }
    return met;
}

/* An edit moves all that is below it, so the first or the last entry tells by how much. Lines
 * stay where they are unless a shift makes more of them meet. */
static gint64 best_shift(const Family *family)
{
    const GPtrArray *a = family->sides[0], *b = family->sides[1];
    const gint64 shifts[] = {line_at(b, 0) - line_at(a, 0),
                             line_at(b, b->len - 1) - line_at(a, a->len - 1)};
    gint64 best = 0;
    for (guint i = 0; i < G_N_ELEMENTS(shifts); i++)
        if (meet(family, shifts[i], NULL, NULL) > MAX(meet(family, best, NULL, NULL), 1))
            best = shifts[i];
    return best;
}

/* With as many in both, they pair in the source's order. Otherwise some were added or removed, and
 * only those pair that have moved alike. */
static void pair_up(const Family *family, GArray *matches)
{
    const GPtrArray *a = family->sides[0], *b = family->sides[1];
    if (a->len == b->len) {
        for (guint i = 0; i < a->len; i++)
            g_array_append_vals(matches, &(HrMatch){{a->pdata[i], b->pdata[i]}}, 1);
        return;
    }
    g_autoptr(GPtrArray) only_a = g_ptr_array_new(), only_b = g_ptr_array_new();
    meet(family, a->len && b->len ? best_shift(family) : 0, matches, &(Family){{only_a, only_b}});
    for (guint i = 0; i < only_a->len; i++)
        g_array_append_vals(matches, &(HrMatch){{only_a->pdata[i], NULL}}, 1);
    for (guint i = 0; i < only_b->len; i++)
        g_array_append_vals(matches, &(HrMatch){{NULL, only_b->pdata[i]}}, 1);
}

GArray *hr_matches_find(const HrComparison *comparison, HrPortion portion, HrSummaryPart part)
{
    g_autoptr(GPtrArray) families = g_ptr_array_new_with_free_func(family_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint side = 0; side < 2; side++) {
        const GArray *entries = hr_comparison_side(comparison, side, portion)->parts[part];
        for (guint i = 0; i < entries->len; i++) {
            HrEntry *entry = &g_array_index(entries, HrEntry, i);
            g_autofree char *key = family_key(entry);
            Family *family = g_hash_table_lookup(by_key, key);
            if (!family) {
                family =
                    g_memdup2(&(Family){{g_ptr_array_new(), g_ptr_array_new()}}, sizeof *family);
                g_ptr_array_add(families, family);
                g_hash_table_insert(by_key, g_steal_pointer(&key), family);
            }
            g_ptr_array_add(family->sides[side], entry);
        }
    }

    GArray *matches = g_array_new(FALSE, FALSE, sizeof(HrMatch));
    for (guint i = 0; i < families->len; i++) {
        const Family *family = families->pdata[i];
        g_ptr_array_sort(family->sides[0], compare_lines);
        g_ptr_array_sort(family->sides[1], compare_lines);
        pair_up(family, matches);
    }
    return matches;
}

/* How two findings of one kind may be the same, from the surest way on. */
typedef enum {
    SAME_PLACE,
    MOVED,
    PLACE_UNKNOWN,
    N_LIKENESSES,
} Likeness;

static gboolean are_alike(const HrEntry *a, const HrEntry *b, Likeness likeness)
{
    if (!g_str_equal(a->name, b->name))
        return FALSE;
    if (likeness != MOVED)
        return likeness == SAME_PLACE ? g_strcmp0(a->location, b->location) == 0
                                      : !a->location || !b->location;
    g_autoptr(GString) of_a = g_string_new(NULL), of_b = g_string_new(NULL);
    append_without_lines(of_a, a->location);
    append_without_lines(of_b, b->location);
    return g_string_equal(of_a, of_b);
}

GArray *hr_matches_of_findings(const HrComparison *comparison, HrPortion portion)
{
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(HrMatch));
    g_autoptr(GPtrArray) only_b = g_ptr_array_new();
    for (guint side = 0; side < 2; side++) {
        const GArray *entries =
            hr_comparison_side(comparison, side, portion)->parts[HR_SUMMARY_FINDINGS];
        for (guint i = 0; i < entries->len; i++) {
            HrEntry *entry = &g_array_index(entries, HrEntry, i);
            if (entry->text && side == 0)
                g_array_append_vals(matches, &(HrMatch){{entry, NULL}}, 1);
            else if (entry->text)
                g_ptr_array_add(only_b, entry);
        }
    }
    for (Likeness likeness = 0; likeness < N_LIKENESSES; likeness++)
        for (guint i = 0; i < matches->len; i++) {
            HrMatch *match = &g_array_index(matches, HrMatch, i);
            for (guint k = 0; k < only_b->len && !match->sides[1]; k++)
                if (are_alike(match->sides[0], only_b->pdata[k], likeness))
                    match->sides[1] = g_ptr_array_steal_index(only_b, k);
        }
    for (guint i = 0; i < only_b->len; i++)
        g_array_append_vals(matches, &(HrMatch){{NULL, only_b->pdata[i]}}, 1);
    return matches;
}
