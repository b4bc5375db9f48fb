/* Lays out the HTML report: what was asked for, and then each run from its overview on. */
#include "report/html-body.h"

#include "analysis/code/code.h"
#include "analysis/compare/compare.h"
#include "analysis/flow/main-loop.h"
#include "analysis/scaling/study.h"
#include "analysis/sums/grids.h"
#include "report/dashboard.h"
#include "report/features.h"
#include "report/front.h"
#include "report/markup.h"
#include "report/report.h"

/* In pixels: what a card of the first screen has room for. */
#define CARD_WIDTH 600

/* The plots that the script draws itself, for the selection. */
static const char *const live_plots[] = {"sockets", "curves", "timeline", "budget", NULL};

typedef struct {
    const HrContents *contents;
    HrQuery *query;     /* about this run alone */
    HrContents *own;    /* or NULL, where it has the report's contents */
    const char *prefix; /* of its elements' ids */
    char *label;
    GPtrArray *caption;
    const HrItem *main;   /* the first screen's picture, where that is not the curves */
    HrItem hot_spots;     /* beside that, on a first screen without sockets; or no table */
    GPtrArray *following; /* the HrItem that may follow a selection */
} Run;

typedef struct {
    GString *out;
    const HrContents *contents;
    const HrStyle *style;
    guint n_runs;
    Run runs[2];
    gsize picture_room;
} Page;

static void page_clear(Page *page)
{
    for (Run *run = page->runs; run < page->runs + G_N_ELEMENTS(page->runs); run++) {
        g_clear_pointer(&run->own, hr_contents_free);
        g_clear_pointer(&run->query, hr_query_free);
        g_free(run->label);
        g_clear_pointer(&run->hot_spots.table, hr_table_free);
        g_clear_pointer(&run->hot_spots.notes, g_ptr_array_unref);
        g_clear_pointer(&run->following, g_ptr_array_unref);
        g_clear_pointer(&run->caption, g_ptr_array_unref);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

/* The top rows of the tree of code. */
static gboolean find_hot_spots(Run *run, GError **error)
{
    const HrTableKind *kind = hr_table_kind_find("code-by-function", NULL);
    if (!hr_query_require(run->query, kind->needs, NULL))
        return TRUE;
    g_autoptr(HrQuery) brief = hr_query_copy(run->query);
    brief->most_rows = HR_HTML_ROWS;
    HrTable *tops = hr_hot_spots_table(brief, error);
    if (!tops)
        return FALSE;
    run->hot_spots =
        (HrItem){kind->name, tops->title, .table = tops, g_ptr_array_new_with_free_func(g_free)};
    const char *sampled = hr_notices_find(tops->notices, "sampled");
    if (sampled)
        g_ptr_array_add(run->hot_spots.notes, g_strdup(sampled));
    return TRUE;
}

static gboolean take_run(Page *page, guint place, GError **error)
{
    const HrQuery *query = page->contents->query;
    Run *run = &page->runs[place];
    *run = (Run){page->contents, hr_query_side(query, place, error), NULL, place > 0 ? "b-" : "",
                 page->n_runs > 1 ? hr_compare_label(query, place)
                 : query->study   ? hr_study_label(query)
                                  : g_strdup(query->run->input->name)};
    if (!run->query)
        return FALSE;
    hr_query_keep_runs(run->query, 1);
    g_clear_pointer(&run->query->study, g_ptr_array_unref);
    hr_query_set(run->query, "on", NULL, NULL);
    run->caption = hr_caption_sentences(run->query);
    if (place > 0)
        run->contents = run->own = hr_contents_new(run->query, HR_HTML_ROWS, NULL, error);
    if (!run->contents)
        return FALSE;
    HrFront front = hr_front_of(run->query);
    const HrPlotKind *main = front.main;
    run->following = g_ptr_array_new();
    run->main =
        main && main != &hr_curves_plot ? hr_contents_plot(run->contents, main->name) : NULL;
    return front.sockets || find_hot_spots(run, error);
}

static void append_chapter_links(GString *out, const Run *run, guint first, guint end)
{
    for (guint i = first; i < end; i++)
        hr_html_printf(out, "<a href=\"#%schapter-%u\">%s</a>", run->prefix, i,
                       ((const HrChapter *)run->contents->chapters->pdata[i])->title);
}

static void append_navigation(const Page *page)
{
    GString *out = page->out;
    hr_html_printf(out, "<nav><a class=\"brand\" href=\"#top\">%s</a>", _("Headroom report"));
    append_chapter_links(out, page->runs, 0, page->contents->n_leading);
    if (page->n_runs > 1)
        hr_html_printf(out,
                       "<a href=\"#overview\" data-run=\"\">%s</a><a href=\"#b-overview\" "
                       "data-run=\"b\">%s</a>",
                       _("Explore A"), _("Explore B"));
    for (const Run *run = page->runs; run < page->runs + page->n_runs; run++) {
        hr_html_printf(out, "<span class=\"links\"><a href=\"#%soverview\">%s</a>", run->prefix,
                       _("Overview"));
        if (run->contents->n_findings > 0)
            hr_html_printf(out, "<a href=\"#%sfindings\">%s</a>", run->prefix, _("Findings"));
        append_chapter_links(out, run, run->contents->n_leading, run->contents->chapters->len);
        g_string_append(out, "</span>");
    }
    hr_html_printf(out, "<button id=\"theme\">%s</button></nav>\n", _("Light or dark"));
}

static void append_sentences(GString *out, const char *tag, const char *class,
                             const GPtrArray *sentences, guint first, guint end)
{
    for (guint i = first; i < MIN(end, sentences->len); i++)
        hr_html_element(out, tag, class, sentences->pdata[i]);
}

static void append_title(GString *out, const char *tag, const char *title, const GPtrArray *caption)
{
    g_string_append(out, "<div class=\"title\">");
    hr_html_element(out, tag, NULL, title);
    append_sentences(out, "p", "note", caption, 0, caption->len);
    g_string_append(out, "</div>\n");
}

/* With the notices that change it, if `warned` is given. */
static void append_answer(GString *out, const char *lead, const char *rest,
                          const HrContents *warned)
{
    g_string_append(out, "<div class=\"answer fixed\">");
    hr_html_element(out, "p", "verdict", lead);
    if (*rest)
        hr_html_element(out, "p", NULL, rest);
    if (warned)
        append_sentences(out, "p", "warning", warned->notices, 0, warned->n_warnings);
    g_string_append(out, "</div>\n");
}

static void append_finding(GString *out, const HrContents *contents, guint index, gboolean brief)
{
    const HrFinding *finding = contents->verdict->findings->pdata[index];
    g_autofree char *heading = hr_finding_heading(finding);
    g_string_append(out,
                    brief ? "<div class=\"card finding fixed\">" : "<div class=\"card finding\">");
    hr_html_element(out, "h3", NULL, heading);
    hr_html_element(out, "p", NULL, finding->text);
    if (hr_contents_explains(contents, index)) {
        g_autofree char *advice = g_strdup_printf(_("What to try: %s"), finding->advice);
        if (!brief)
            hr_html_element(out, "p", "note", finding->meaning);
        hr_html_element(out, "p", "advice", advice);
    }
    g_string_append(out, "</div>\n");
}

static void append_findings(GString *out, const Run *run)
{
    const HrContents *contents = run->contents;
    if (contents->n_findings == 0)
        return;
    hr_html_printf(out, "<section id=\"%sfindings\" class=\"fixed\"><h2>%s</h2>\n", run->prefix,
                   _("Findings"));
    for (guint i = 0; i < contents->n_findings; i++)
        append_finding(out, contents, i, FALSE);
    g_autofree char *more = hr_contents_more_findings(contents);
    if (more)
        hr_html_element(out, "p", "note", more);
    g_string_append(out, "</section>\n");
}

static void append_list(GString *out, const Run *run, const char *id, const char *title,
                        const GPtrArray *sentences, guint first)
{
    if (sentences->len <= first)
        return;
    hr_html_printf(out, "<section id=\"%s%s\"><h2>%s</h2><ul>\n", run->prefix, id, title);
    append_sentences(out, "li", NULL, sentences, first, sentences->len);
    g_string_append(out, "</ul></section>\n");
}

static gboolean append_item(Page *page, const Run *run, const HrItem *item, GError **error)
{
    GString *out = page->out;
    gboolean card = item == run->main || item == &run->hot_spots;
    gboolean has_rows = item->table && item->table->n_rows > 0;
    hr_html_printf(out, "<article id=\"%s%s-%s\" class=\"%s%s\">", run->prefix,
                   item->plot ? "plot" : "table", item->name, card ? "card " : "",
                   has_rows ? "table" : "fixed");
    hr_html_element(out, "h3", NULL, item->title);
    if (!card)
        hr_html_element(out, "p", "note", item->summary);
    if (item->plot && !hr_html_picture(out, item->plot, page->style, card ? CARD_WIDTH : INFINITY,
                                       &page->picture_room, error))
        return FALSE;
    if (has_rows) {
        hr_emit_table(g_string_append(out, "<script type=\"application/json\">"), item->name,
                      item->table);
        g_string_append(out, "</script>\n");
    }
    if (has_rows && hr_grids_offered(item->name))
        g_ptr_array_add(run->following, (gpointer)item);
    append_sentences(out, "p", "note", item->notes, 0, item->notes->len);
    g_string_append(out, "</article>\n");
    return TRUE;
}

static gboolean is_in_overview(const Run *run, const HrItem *item)
{
    return item == run->main || (item->plot && g_strv_contains(live_plots, item->name));
}

static gboolean append_chapters(Page *page, const Run *run, guint first, guint end, GError **error)
{
    for (guint i = first; i < end; i++) {
        const HrChapter *chapter = run->contents->chapters->pdata[i];
        hr_html_printf(page->out, "<section id=\"%schapter-%u\"><h2>%s</h2>\n", run->prefix, i,
                       chapter->title);
        for (guint k = 0; k < chapter->items->len; k++)
            if (!hr_query_check(run->query, error) ||
                (!is_in_overview(run, chapter->items->pdata[k]) &&
                 !append_item(page, run, chapter->items->pdata[k], error)))
                return FALSE;
        g_string_append(page->out, "</section>\n");
    }
    return TRUE;
}

/* The script fills in these cards, or removes those that the run cannot feed. */
static void append_card(GString *out, const char *class, const char *title, const char *note)
{
    hr_html_printf(out, "<div class=\"card %s\"><h3>%s</h3><div class=\"content\"></div>", class,
                   title);
    if (note)
        hr_html_element(out, "p", "note hint", note);
    g_string_append(out, "</div>\n");
}

static gboolean append_overview(Page *page, const Run *run, GError **error)
{
    GString *out = page->out;
    const HrContents *contents = run->contents;
    gboolean opens = page->contents->n_leading == 0;
    hr_html_printf(out, "<section id=\"%soverview\">", run->prefix);
    append_title(out, opens ? "h1" : "h2", run->label, run->caption);
    /* A prediction's report opens with this verdict already. */
    if (opens || run->own || contents->lead != contents->verdict->lead)
        append_answer(out, contents->verdict->lead, contents->verdict->rest,
                      opens || run->own ? contents : NULL);

    gboolean memory = hr_front_of(run->query).sockets != NULL;
    if (!memory)
        append_card(out, "budget", _(hr_budget_plot.title), NULL);
    g_string_append(out, "<div class=\"cards\"><div class=\"column\">");
    append_card(out, "curves", _(hr_curves_plot.title), NULL);
    if (run->main && !append_item(page, run, run->main, error))
        return FALSE;
    g_string_append(out, "</div><div class=\"column\">");
    append_card(out, "sockets", _(hr_sockets_plot.title), NULL);
    if (memory)
        append_card(out, "budget", _(hr_budget_plot.title), NULL);
    if (run->hot_spots.table && run->hot_spots.table->n_rows > 0 &&
        !append_item(page, run, &run->hot_spots, error))
        return FALSE;
    g_string_append(out, "</div></div>\n");
    if (contents->n_findings > 0)
        append_finding(out, contents, 0, TRUE);
    append_card(
        out, "timeline", _("Timeline"),
        _("Drag to select a time, and double-click for all of it. With the keyboard, + and − "
          "zoom, the arrows move, and 0 shows all."));
    g_string_append(out, "</section>\n");
    return TRUE;
}

static gboolean append_run(Page *page, const Run *run, GError **error)
{
    GString *out = page->out;
    const HrContents *contents = run->contents;
    g_string_append(out, run == page->runs ? "<div class=\"run\">" : "<div class=\"run\" hidden>");
    if (!append_overview(page, run, error))
        return FALSE;
    append_findings(out, run);
    if (!append_chapters(page, run, contents->n_leading, contents->chapters->len, error))
        return FALSE;
    append_list(out, run, "notices", _("Notices"), contents->notices, contents->n_warnings);
    append_list(out, run, "absences", _("Not in this report"), contents->absences, 0);
    g_string_append(out, "</div>\n");
    return TRUE;
}

/* What was asked for with a second run, a study or a target. */
static gboolean append_leading(Page *page, GError **error)
{
    const HrContents *contents = page->contents;
    if (contents->n_leading == 0)
        return TRUE;
    g_autoptr(GPtrArray) both = g_ptr_array_new();
    for (const Run *run = page->runs; run < page->runs + page->n_runs; run++)
        for (guint i = 0; i < run->caption->len; i++)
            if (!g_ptr_array_find_with_equal_func(both, run->caption->pdata[i], g_str_equal, NULL))
                g_ptr_array_add(both, run->caption->pdata[i]);
    append_title(page->out, "h1", contents->title, page->n_runs > 1 ? both : contents->caption);
    append_answer(page->out, contents->lead, contents->rest, contents);
    return append_chapters(page, page->runs, 0, contents->n_leading, error);
}

static gboolean append_data(const Page *page, gsize most, GError **error)
{
    GString *out = page->out;
    hr_emit_words(g_string_append(out, "<script id=\"words\" type=\"application/json\">"));
    g_string_append(out, "</script>\n");
    for (guint i = 0; i < page->n_runs; i++) {
        g_string_append(out, "<script class=\"data\" type=\"application/json\">");
        if (!hr_emit_run(out, page->runs[i].query, page->runs[i].following, page->style,
                         (most - MIN(most, out->len)) / (page->n_runs - i), error))
            return FALSE;
        g_string_append(out, "</script>\n");
    }
    return TRUE;
}

gboolean hr_html_body(GString *out, const HrContents *contents, const HrStyle *style, gsize most,
                      GError **error)
{
    g_auto(Page) page = {out, contents, style, contents->query->n_runs > 1 ? 2 : 1,
                         .picture_room = most / 2};
    for (guint i = 0; i < page.n_runs; i++)
        if (!take_run(&page, i, error))
            return FALSE;

    append_navigation(&page);
    hr_html_printf(
        out, "<main id=\"top\"><noscript><p class=\"warning\">%s</p></noscript>\n",
        _("This page draws its tables and charts with JavaScript. A PDF report needs none."));
    if (!append_leading(&page, error))
        return FALSE;
    g_string_append(out, "<div id=\"explore\"><form id=\"selection\"></form>\n");
    for (guint i = 0; i < page.n_runs; i++)
        if (!append_run(&page, &page.runs[i], error))
            return FALSE;
    g_string_append(out, "</div><p class=\"note\">Headroom " HR_VERSION "</p></main>\n"
                         "<div id=\"tip\" hidden></div><div id=\"band\" hidden></div>\n");
    return append_data(&page, most, error);
}
