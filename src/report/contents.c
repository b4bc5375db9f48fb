#include "report/contents.h"

#include "analysis/memory/memory-area.h"
#include "base/units.h"
#include "plot/catalogue.h"
#include "report/scope.h"

#define MOST_FINDINGS 12
#define SUMMARY_TABLE "compare-summary"

typedef struct {
    HrContents *contents;
    guint most_rows;
    HrProgress *progress;
    guint done, total;

    GHashTable *said;   /* the notices so far, each of which is given once */
    GPtrArray *reasons; /* for absences, each once */
    GPtrArray *absent;  /* GString: for each reason, what it keeps out */
} Gatherer;

static void item_free(gpointer data)
{
    HrItem *item = data;
    g_clear_pointer(&item->plot, hr_plot_unref);
    g_clear_pointer(&item->table, hr_table_free);
    g_ptr_array_unref(item->notes);
    g_free(item);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrItem, item_free)

static void chapter_free(gpointer data)
{
    g_ptr_array_unref(((HrChapter *)data)->items);
    g_free(data);
}

static void string_free(gpointer string)
{
    g_string_free(string, TRUE);
}

void hr_contents_free(HrContents *contents)
{
    g_free(contents->title);
    g_free(contents->headline);
    g_ptr_array_unref(contents->scope);
    g_clear_pointer(&contents->verdict, hr_verdict_free);
    g_ptr_array_unref(contents->notices);
    g_ptr_array_unref(contents->chapters);
    g_ptr_array_unref(contents->absences);
    g_free(contents);
}

/* A report is passed on to others, so it does not say where on this machine its traces are. */
static char *without_folders(const HrQuery *query, const char *text)
{
    GString *plain = g_string_new(text);
    const HrRun *runs[] = {query->run, query->other};
    for (gsize i = 0; i < G_N_ELEMENTS(runs) && runs[i]; i++) {
        g_autofree char *folder = g_path_get_dirname(runs[i]->trace->path);
        g_autofree char *shown = g_filename_display_name(folder);
        g_autofree char *prefix = g_strconcat(shown, G_DIR_SEPARATOR_S, NULL);
        g_string_replace(plain, prefix, "", 0);
    }
    return g_string_free(plain, FALSE);
}

static void add_notices(Gatherer *gatherer, GPtrArray *sentences, const HrNotices *notices)
{
    for (guint i = 0; i < notices->len; i++) {
        const char *text = hr_notices_get(notices, i)->text;
        if (g_hash_table_add(gatherer->said, g_strdup(text)))
            g_ptr_array_add(sentences, without_folders(gatherer->contents->query, text));
    }
}

static void add_absence(Gatherer *gatherer, const char *name, const char *reason)
{
    guint index;
    if (g_ptr_array_find_with_equal_func(gatherer->reasons, reason, g_str_equal, &index)) {
        g_string_append_printf(gatherer->absent->pdata[index], ", %s", name);
        return;
    }
    g_ptr_array_add(gatherer->reasons, g_strdup(reason));
    g_ptr_array_add(gatherer->absent, g_string_new(name));
}

/* One of the two is NULL. */
typedef struct {
    const HrPlotKind *plot;
    const HrTableKind *table;
} Kind;

static HrItem *item_new(Kind kind, const HrQuery *query, GError **error)
{
    HrPlot *plot = kind.plot ? hr_plot_new(kind.plot, query, error) : NULL;
    HrTable *table = kind.table ? kind.table->build(query, error) : NULL;
    if (!plot && !table)
        return NULL;

    HrItem *item = g_new(HrItem, 1);
    *item = plot ? (HrItem){kind.plot->name, _(kind.plot->title), _(kind.plot->summary), plot}
                 : (HrItem){kind.table->name, table->title, _(kind.table->summary), NULL, table};
    item->notes = g_ptr_array_new_with_free_func(g_free);
    return item;
}

/* A report goes on without what the trace cannot feed, or what wants a second run or an option that
 * was not given. It stops if an option that was given is at fault: then the kind fails differently,
 * or not at all, without any. */
static gboolean can_go_without(Kind kind, const HrQuery *query, const GError *cause)
{
    if (cause->domain != HR_ERROR || cause->code == HR_ERROR_SYSTEM)
        return FALSE;
    if (cause->code == HR_ERROR_MISSING || cause->code == HR_ERROR_LIMIT)
        return TRUE;

    g_autoptr(HrQuery) bare = hr_query_copy(query);
    g_hash_table_remove_all(bare->options);
    g_autoptr(GError) again = NULL;
    g_autoptr(HrItem) item = item_new(kind, bare, &again);
    return !item && g_str_equal(again->message, cause->message);
}

/* The memory tables are in the machine's order; the others put what matters most first. */
static void limit_rows(const Gatherer *gatherer, HrItem *item, const HrArea *area)
{
    HrTable *table = item->table;
    item->n_rows = MIN(table->n_rows, gatherer->most_rows);
    if (item->n_rows == table->n_rows)
        return;

    gboolean by_load = area == &hr_memory_area && hr_table_column(table, "bandwidth_gb_s") >= 0;
    if (by_load)
        hr_table_sort(table, "bandwidth_gb_s");
    g_autofree char *command = g_str_has_prefix(item->name, "compare")
                                   ? g_strconcat("compare A B --table ", item->name, NULL)
                                   : g_strconcat("show ", item->name, NULL);
    const char *note =
        by_load ? _("These are the %zu busiest of %zu rows. “headroom-cli %s” gives them all.")
                : _("These are the first %zu of %zu rows. “headroom-cli %s” gives them all.");
    g_ptr_array_add(item->notes, g_strdup_printf(note, item->n_rows, table->n_rows, command));
}

static void hide_empty_columns(const HrItem *item)
{
    for (guint column = 0; column < item->table->n_columns; column++) {
        gsize row = 0;
        while (row < item->n_rows && !hr_table_is_known(item->table, row, column))
            row++;
        if (row == item->n_rows)
            item->table->columns[column].flags |= HR_COLUMN_DETAIL;
    }
}

static gboolean add_item(Gatherer *gatherer, HrChapter *chapter, const HrArea *area, Kind kind,
                         GError **error)
{
    if (!hr_progress_report(gatherer->progress, (double)gatherer->done++ / gatherer->total, error))
        return FALSE;

    const HrQuery *query = gatherer->contents->query;
    g_autoptr(GError) cause = NULL;
    g_autoptr(HrItem) item = item_new(kind, query, &cause);
    if (item && item->table) {
        add_notices(gatherer, item->notes, item->table->notices);
        limit_rows(gatherer, item, area);
        hide_empty_columns(item);
    }
    if (item) {
        if (item->plot || item->n_rows > 0 || item->notes->len > 0)
            g_ptr_array_add(chapter->items, g_steal_pointer(&item));
        return TRUE;
    }

    g_return_val_if_fail(cause, FALSE);
    if (!can_go_without(kind, query, cause)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    if (cause->code != HR_ERROR_USAGE)
        add_absence(gatherer, kind.plot ? kind.plot->name : kind.table->name, cause->message);
    return TRUE;
}

/* An area's first table sums it up, so it goes before the plots, and the other tables after. */
static GArray *kinds_of(const HrArea *area)
{
    GArray *kinds = g_array_new(FALSE, FALSE, sizeof(Kind));
    for (const HrTableKind *table = area->tables; table && table->name; table++)
        if (!(table->flags & HR_TABLE_UNREPORTED) && !g_str_equal(table->name, SUMMARY_TABLE))
            g_array_append_vals(kinds, &(Kind){.table = table}, 1);

    guint place = MIN(kinds->len, 1);
    for (const HrPlotKind *const *plot = hr_plot_kinds(); *plot; plot++)
        if (hr_plot_kind_area(*plot) == area && !((*plot)->flags & HR_PLOT_UNREPORTED))
            g_array_insert_vals(kinds, place++, &(Kind){.plot = *plot}, 1);
    return kinds;
}

static gboolean add_chapter(Gatherer *gatherer, const HrArea *area, GError **error)
{
    GPtrArray *chapters = gatherer->contents->chapters;
    HrChapter *chapter = g_new(HrChapter, 1);
    const char *title = hr_area_title(area);
    *chapter = (HrChapter){title ? title : _("Program"), g_ptr_array_new_with_free_func(item_free)};
    g_ptr_array_insert(chapters, hr_area_leads(area) ? (int)gatherer->contents->n_leading : -1,
                       chapter);

    g_autoptr(GArray) kinds = kinds_of(area);
    for (guint i = 0; i < kinds->len; i++)
        if (!add_item(gatherer, chapter, area, g_array_index(kinds, Kind, i), error))
            return FALSE;
    if (chapter->items->len == 0)
        g_ptr_array_remove(chapters, chapter);
    else
        gatherer->contents->n_leading += hr_area_leads(area);
    return TRUE;
}

/* A comparison's summary is one sentence under the names of both runs. */
static gboolean choose_headline(Gatherer *gatherer, GError **error)
{
    HrContents *contents = gatherer->contents;
    const HrQuery *query = contents->query;
    g_autoptr(HrTable) summary = query->other ? hr_query_table(query, SUMMARY_TABLE, error) : NULL;
    if (query->other && !summary)
        return FALSE;

    contents->title = g_strdup(summary ? summary->title : query->run->trace->name);
    contents->headline =
        g_strdup(summary ? hr_table_text(summary, 0, "text") : contents->verdict->sentence);
    if (summary)
        add_notices(gatherer, contents->notices, summary->notices);
    return TRUE;
}

static gboolean gather(Gatherer *gatherer, GError **error)
{
    HrContents *contents = gatherer->contents;
    g_autoptr(HrNotices) notices = hr_run_notices(contents->query->run);
    add_notices(gatherer, contents->notices, notices);
    add_notices(gatherer, contents->notices, contents->verdict->notices);
    if (!choose_headline(gatherer, error))
        return FALSE;

    for (const HrArea *const *area = hr_areas(); *area; area++) {
        g_autoptr(GArray) kinds = kinds_of(*area);
        gatherer->total += kinds->len;
    }
    for (const HrArea *const *area = hr_areas(); *area; area++)
        if (*area != &hr_findings_area && !add_chapter(gatherer, *area, error))
            return FALSE;

    for (guint i = 0; i < gatherer->reasons->len; i++) {
        const char *reason = gatherer->reasons->pdata[i];
        const GString *names = gatherer->absent->pdata[i];
        gboolean said = g_hash_table_contains(gatherer->said, reason);
        g_autofree char *plain = without_folders(contents->query, reason);
        g_ptr_array_add(contents->absences, g_strdup_printf("%s: %s", names->str,
                                                            said ? _("See the notices.") : plain));
    }
    return TRUE;
}

HrContents *hr_contents_new(const HrQuery *query, guint most_rows, HrProgress *progress,
                            GError **error)
{
    g_autoptr(HrContents) contents = g_new(HrContents, 1);
    *contents = (HrContents){
        .query = query,
        .scope = hr_scope_sentences(query),
        .verdict = hr_verdict_new(query, error),
        .notices = g_ptr_array_new_with_free_func(g_free),
        .chapters = g_ptr_array_new_with_free_func(chapter_free),
        .absences = g_ptr_array_new_with_free_func(g_free),
    };
    if (!contents->verdict)
        return NULL;
    contents->n_findings = MIN(contents->verdict->findings->len, MOST_FINDINGS);

    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) absent = g_ptr_array_new_with_free_func(string_free);
    Gatherer gatherer = {contents, most_rows, progress, .said = said, reasons, absent};
    return gather(&gatherer, error) ? g_steal_pointer(&contents) : NULL;
}

const char *hr_contents_findings_title(const HrContents *contents)
{
    return contents->query->other ? _("Findings in A") : _("Findings");
}

char *hr_finding_heading(const HrFinding *finding)
{
    GString *heading = g_string_new(finding->kind);
    if (finding->subject)
        g_string_append_printf(heading, " · %s", finding->subject);
    if (!isnan(finding->seconds)) {
        g_autofree char *time = hr_format_time(finding->seconds * HR_SECOND);
        g_string_append(heading, " · ");
        g_string_append_printf(heading, _("up to %s at stake"), time);
    }
    return g_string_free(heading, FALSE);
}

gboolean hr_contents_explains(const HrContents *contents, guint finding)
{
    HrFinding *const *all = (HrFinding *const *)contents->verdict->findings->pdata;
    for (guint i = 0; i < finding; i++)
        if (all[i]->meaning == all[finding]->meaning && all[i]->advice == all[finding]->advice)
            return FALSE;
    return all[finding]->meaning && all[finding]->advice;
}

char *hr_contents_more_findings(const HrContents *contents)
{
    guint more = contents->verdict->findings->len - contents->n_findings;
    return more == 0 ? NULL
                     : g_strdup_printf(
                           ngettext("“headroom-cli show findings” gives %u more finding.",
                                    "“headroom-cli show findings” gives %u more findings.", more),
                           more);
}

HrStyle hr_report_style(const HrStyle *chosen, gboolean dark)
{
    HrStyle style = hr_style_default(dark);
    style.palette = chosen->palette;
    style.opacity = chosen->opacity;
    return style;
}
