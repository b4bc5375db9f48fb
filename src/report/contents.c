/* Builds each table and plot whose needs are met, and notes why the others are left out. */
#include "report/contents.h"

#include "base/notice-weight.h"
#include "base/parallel.h"
#include "base/units.h"
#include "report/features.h"

#define MOST_FINDINGS 12
/* Most tables use all cores for a part of their work, and each needs memory while it is built. */
#define MOST_BUILDERS 3

/* What came of a feature: an item, or the cause of its absence, or neither if it is not wanted. */
typedef struct {
    HrItem *item;
    GError *cause;
    gboolean stops; /* the whole report */
} Built;

typedef struct {
    HrContents *contents;
    guint most_rows;
    HrProgress *progress;
    GArray *built;      /* Built, by feature */
    GPtrArray *titles;  /* of the chapters to build */
    GHashTable *said;   /* the notices so far, each of which is given once */
    GPtrArray *reasons; /* for absences, each once */
    GPtrArray *absent;  /* GString: for each reason, the chapters that it shortens */
    int n_started;      /* features */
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

static void built_clear(gpointer data)
{
    Built *built = data;
    g_clear_pointer(&built->item, item_free);
    g_clear_error(&built->cause);
}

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
    g_strfreev(contents->lines);
    g_ptr_array_unref(contents->caption);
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
    for (guint i = 0; i < query->n_runs + (query->study ? query->study->len : 0); i++) {
        const HrRun *run =
            i < query->n_runs ? query->runs[i].run : query->study->pdata[i - query->n_runs];
        g_autofree char *folder = g_path_get_dirname(run->input->path);
        g_autofree char *shown = g_filename_display_name(folder);
        g_autofree char *prefix = g_strconcat(shown, G_DIR_SEPARATOR_S, NULL);
        g_string_replace(plain, prefix, "", 0);
    }
    return g_string_free(plain, FALSE);
}

static void add_notices(Gatherer *gatherer, GPtrArray *sentences, const HrNotices *notices)
{
    HrContents *contents = gatherer->contents;
    for (guint i = 0; i < notices->len; i++) {
        const char *text = hr_notices_get(notices, i)->text;
        if (!g_hash_table_add(gatherer->said, g_strdup(text)))
            continue;
        gboolean warns =
            sentences == contents->notices && hr_notice_leads(hr_notices_get(notices, i));
        g_ptr_array_insert(sentences, warns ? (int)contents->n_warnings++ : -1,
                           without_folders(contents->query, text));
    }
}

static void add_absence(Gatherer *gatherer, const char *chapter, const char *reason)
{
    guint index;
    if (g_ptr_array_find_with_equal_func(gatherer->reasons, reason, g_str_equal, &index)) {
        GString *chapters = gatherer->absent->pdata[index];
        if (!g_str_has_suffix(chapters->str, chapter))
            g_string_append_printf(chapters, ", %s", chapter);
        return;
    }
    g_ptr_array_add(gatherer->reasons, g_strdup(reason));
    g_ptr_array_add(gatherer->absent, g_string_new(chapter));
}

static HrItem *item_new(const HrFeature *feature, const HrQuery *query, guint most_rows,
                        GError **error)
{
    g_autoptr(HrQuery) brief = hr_query_copy(query);
    brief->most_rows = most_rows;
    HrPlot *plot = feature->plot ? hr_plot_new(feature->plot, query, error) : NULL;
    HrTable *table = feature->table ? hr_table_build(feature->table, brief, error) : NULL;
    if (!plot && !table)
        return NULL;

    HrItem *item = g_new(HrItem, 1);
    *item = (HrItem){
        feature->name, plot ? _(feature->plot->title) : table->title, _(feature->summary), plot,
        table,         g_ptr_array_new_with_free_func(g_free)};
    return item;
}

static void limit_rows(HrItem *item, const HrTableKind *kind, guint most)
{
    HrTable *table = item->table;
    gsize all = table->n_rows + table->n_omitted;
    if (all <= most)
        return;

    gboolean by_load = kind->flags & HR_TABLE_BY_PLACE;
    if (by_load)
        hr_table_sort(table, "bandwidth_gb_s");
    g_autofree char *command = g_strconcat(
        kind->needs & HR_NEED_SECOND_RUN ? "compare A B --table " : "show ", kind->name, NULL);
    const char *note =
        by_load ? _("These are the %zu busiest of %zu rows. “headroom-cli %s” gives them all.")
                : _("These are the first %zu of %zu rows. “headroom-cli %s” gives them all.");
    g_ptr_array_add(item->notes, g_strdup_printf(note, (gsize)most, all, command));
    hr_table_truncate(table, most);
}

/* A chapter that has to be asked for, with a second run or a target, goes before the others. */
static HrChapter *chapter_of(HrContents *contents, const HrFeature *feature)
{
    for (guint i = 0; i < contents->chapters->len; i++) {
        HrChapter *chapter = contents->chapters->pdata[i];
        if (g_str_equal(chapter->title, _(feature->chapter)))
            return chapter;
    }
    HrChapter *chapter = g_new(HrChapter, 1);
    *chapter = (HrChapter){_(feature->chapter), g_ptr_array_new_with_free_func(item_free)};
    g_ptr_array_insert(contents->chapters,
                       feature->needs & HR_NEED_ASKED ? (int)contents->n_leading++ : -1, chapter);
    return chapter;
}

static gboolean is_asked(const HrQuery *query, const HrFeature *feature)
{
    return hr_query_require(query, feature->needs & HR_NEED_ASKED, NULL);
}

/* A report goes on without what the run cannot feed. It stops if an option is at fault. */
static void build_feature(const Gatherer *gatherer, const HrFeature *feature, Built *built)
{
    const HrQuery *query = gatherer->contents->query;
    if (!feature->chapter || !is_asked(query, feature))
        return;
    gboolean fed = hr_query_require(query, feature->needs, &built->cause);
    built->item = fed ? item_new(feature, query, gatherer->most_rows, &built->cause) : NULL;
    const GError *cause = built->cause;
    built->stops = cause && (cause->domain != HR_ERROR || (fed && cause->code != HR_ERROR_MISSING &&
                                                           cause->code != HR_ERROR_LIMIT));
}

/* Its features need the same things and much the same memory, so they go one after another. */
static gboolean build_chapter(Gatherer *gatherer, const char *chapter, GError **error)
{
    const HrFeature *features = hr_features();
    for (guint i = 0; i < gatherer->built->len; i++) {
        if (features[i].chapter != chapter)
            continue;
        double done = (double)g_atomic_int_add(&gatherer->n_started, 1) / gatherer->built->len;
        if (!hr_progress_report(gatherer->progress, done, error))
            return FALSE;
        build_feature(gatherer, &features[i], &g_array_index(gatherer->built, Built, i));
    }
    return TRUE;
}

/* What is in no chapter comes first, and its ticket is the verdict's too. */
static gboolean build_chapters(HrPipeline *pipeline, gpointer data, GError **error)
{
    Gatherer *gatherer = data;
    HrContents *contents = gatherer->contents;
    for (guint64 ticket; (ticket = hr_pipeline_ticket(pipeline)) < gatherer->titles->len;)
        if (!build_chapter(gatherer, gatherer->titles->pdata[ticket], error) ||
            (ticket == 0 && !(contents->verdict = hr_verdict_new(contents->query, error))))
            return FALSE;
    return TRUE;
}

static void add_item(Gatherer *gatherer, const HrFeature *feature, HrItem *taken)
{
    g_autoptr(HrItem) item = taken;
    if (item->table) {
        add_notices(gatherer, item->notes, item->table->notices);
        limit_rows(item, feature->table, gatherer->most_rows);
        hr_table_hide_unknown(item->table);
    }
    if (!item->table || item->table->n_rows > 0 || item->notes->len > 0)
        g_ptr_array_add(chapter_of(gatherer->contents, feature)->items, g_steal_pointer(&item));
}

static gboolean take_headline(Gatherer *gatherer, const HrTableKind *kind, GError **error)
{
    HrContents *contents = gatherer->contents;
    g_autoptr(HrTable) table = hr_table_build(kind, contents->query, error);
    if (!table)
        return FALSE;
    g_free(contents->title);
    g_free(contents->headline);
    contents->title = g_strdup(table->title);
    contents->headline = g_strdup(hr_table_text(table, 0, "text"));
    g_strfreev(contents->lines);
    contents->lines = g_strsplit(contents->headline, "\n", 2);
    contents->lead = contents->lines[0];
    contents->rest = contents->lines[1] ? contents->lines[1] : "";
    add_notices(gatherer, contents->notices, table->notices);
    return TRUE;
}

static gboolean add_feature(Gatherer *gatherer, const HrFeature *feature, Built *built,
                            GError **error)
{
    if (built->stops) {
        g_propagate_error(error, g_steal_pointer(&built->cause));
        return FALSE;
    }
    if (built->cause)
        add_absence(gatherer, _(feature->chapter), built->cause->message);
    else if (built->item)
        add_item(gatherer, feature, g_steal_pointer(&built->item));
    else if (feature->table && feature->table->flags & HR_TABLE_HEADLINE &&
             is_asked(gatherer->contents->query, feature))
        return take_headline(gatherer, feature->table, error);
    return TRUE;
}

/* Chapters are built side by side, and their features then taken in order. */
static gboolean gather(Gatherer *gatherer, GError **error)
{
    HrContents *contents = gatherer->contents;
    const HrFeature *features = hr_features();
    g_ptr_array_add(gatherer->titles, NULL);
    for (guint i = 0; features[i].name; i++) {
        g_array_set_size(gatherer->built, i + 1);
        if (!g_ptr_array_find(gatherer->titles, features[i].chapter, NULL))
            g_ptr_array_add(gatherer->titles, (gpointer)features[i].chapter);
    }
    if (!hr_pipeline_run(MIN(hr_jobs(), MOST_BUILDERS), build_chapters, gatherer, error))
        return FALSE;

    contents->headline = g_strdup(contents->verdict->sentence);
    contents->lead = contents->verdict->lead;
    contents->rest = contents->verdict->rest;
    contents->n_findings = MIN(contents->verdict->findings->len, MOST_FINDINGS);
    g_autoptr(HrNotices) notices = hr_run_notices(contents->query->run);
    add_notices(gatherer, contents->notices, notices);
    add_notices(gatherer, contents->notices, contents->verdict->notices);
    for (guint i = 0; i < gatherer->built->len; i++)
        if (!add_feature(gatherer, &features[i], &g_array_index(gatherer->built, Built, i), error))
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
        .title = g_strdup(query->run->input->name),
        .caption = hr_caption_sentences(query),
        .notices = g_ptr_array_new_with_free_func(g_free),
        .chapters = g_ptr_array_new_with_free_func(chapter_free),
        .absences = g_ptr_array_new_with_free_func(g_free),
    };
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) absent = g_ptr_array_new_with_free_func(string_free);
    g_autoptr(GArray) built = g_array_new(FALSE, TRUE, sizeof(Built));
    g_array_set_clear_func(built, built_clear);
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    Gatherer gatherer = {contents, most_rows, progress, built, titles, said, reasons, absent};
    return gather(&gatherer, error) ? g_steal_pointer(&contents) : NULL;
}

const char *hr_contents_findings_title(const HrContents *contents)
{
    return contents->query->n_runs > 1 ? _("Findings in A") : _("Findings");
}

const HrItem *hr_contents_plot(const HrContents *contents, const char *name)
{
    for (guint i = 0; i < contents->chapters->len; i++) {
        const GPtrArray *items = ((const HrChapter *)contents->chapters->pdata[i])->items;
        for (guint k = 0; k < items->len; k++) {
            const HrItem *item = items->pdata[k];
            if (item->plot && g_str_equal(item->name, name))
                return item;
        }
    }
    return NULL;
}

char *hr_finding_heading(const HrFinding *finding)
{
    GString *heading = g_string_new(hr_finding_title(finding));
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
