/* Assembles the HTML page from a report's contents, style sheet and scripts. */
#include "report/report.h"

#include "report/markup.h"
#include "resources/report-assets.h"

#define ASSETS "/io/github/headroom/Headroom/report/"

/* They run as one script, in this order. */
static const char *const scripts[] = {"data.js",   "format.js",  "chart.js", "timeline.js",
                                      "curves.js", "figures.js", "main.js"};

static gpointer load_assets(gpointer unused)
{
    hr_report_assets_register_resource();
    return NULL;
}

static void append_asset(GString *out, const char *name)
{
    static GOnce assets = G_ONCE_INIT;
    g_autofree char *path = g_strconcat(ASSETS, name, NULL);
    g_once(&assets, load_assets, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(path, 0, NULL);
    g_string_append_len(out, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static GString *whole_script(void)
{
    GString *script = g_string_new("\n'use strict';\n");
    for (gsize i = 0; i < G_N_ELEMENTS(scripts); i++)
        append_asset(script, scripts[i]);
    return script;
}

/* The page may run that one script, and fetch nothing. */
static void append_policy(GString *out, const GString *script)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)script->str, script->len);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *hash = g_base64_encode(digest, size);
    g_string_append_printf(
        out,
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n",
        hash);
}

static void append_theme(GString *out, const char *selector, HrStyle style)
{
    const struct {
        const char *name;
        HrColour colour;
    } colours[] = {
        {"background", style.background},
        {"text", style.text},
        {"muted", style.muted},
        {"grid", style.grid},
        {"accent", style.accent},
        {"alert", style.alert},
        {"read", style.read},
        {"write", style.write},
        {"total", style.total},
        {"latency", style.latency},
    };
    g_string_append_printf(out, "%s { color-scheme: %s;", selector, style.dark ? "dark" : "light");
    for (gsize i = 0; i < G_N_ELEMENTS(colours); i++) {
        g_autofree char *colour = hr_css_colour(colours[i].colour);
        g_string_append_printf(out, " --%s: %s;", colours[i].name, colour);
    }
    g_string_append(out, " }\n");
}

static void append_head(GString *out, const HrContents *contents, const HrStyle *style,
                        const GString *script)
{
    /* Translators: the code of your language, such as "es". */
    hr_html_printf(out, "<!DOCTYPE html>\n<html lang=\"%s\"", C_("language code", "en"));
    g_string_append(out, style->dark ? " data-theme=\"dark\">\n" : ">\n");
    g_string_append(out,
                    "<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    append_policy(out, script);
    hr_html_element(out, "title", NULL, contents->title);
    g_string_append(out, "<style>\n");
    append_theme(out, ":root", hr_report_style(style, FALSE));
    append_theme(out, ":root[data-theme=dark]", hr_report_style(style, TRUE));
    append_asset(out, "report.css");
    g_string_append(out, "</style>\n</head>\n");
}

static void append_chapter_links(GString *out, const HrContents *contents, guint first, guint end)
{
    for (guint i = first; i < end; i++)
        hr_html_printf(out, "<a href=\"#chapter-%u\">%s</a>", i,
                       ((const HrChapter *)contents->chapters->pdata[i])->title);
}

static void append_navigation(GString *out, const HrContents *contents, gboolean explorable)
{
    hr_html_printf(out, "<nav><a class=\"brand\" href=\"#top\">%s</a>", _("Headroom report"));
    append_chapter_links(out, contents, 0, contents->n_leading);
    if (explorable)
        hr_html_printf(out, "<a href=\"#explore\">%s</a>", _("Explore"));
    if (contents->n_findings > 0)
        hr_html_printf(out, "<a href=\"#findings\">%s</a>", hr_contents_findings_title(contents));
    append_chapter_links(out, contents, contents->n_leading, contents->chapters->len);
    hr_html_printf(out, "<button id=\"theme\">%s</button></nav>\n", _("Light or dark"));
}

static void append_front(GString *out, const HrContents *contents)
{
    hr_html_element(out, "h1", NULL, contents->title);
    for (guint i = 0; i < contents->caption->len; i++)
        hr_html_element(out, "p", "scope", contents->caption->pdata[i]);
    hr_html_element(out, "p", "verdict", contents->headline);
}

static void append_dashboard(GString *out, const char *json)
{
    hr_html_printf(
        out,
        "<section id=\"explore\"><h2>%s</h2>\n<div class=\"filters\">"
        "<label>%s <select id=\"socket\"></select></label>"
        "<label>%s <input id=\"from\" type=\"number\" step=\"any\"> s</label>"
        "<label>%s <input id=\"to\" type=\"number\" step=\"any\"> s</label>"
        "<button id=\"reset\">%s</button></div>\n"
        "<div id=\"tiles\"></div>\n<canvas id=\"timeline\" role=\"img\" "
        "aria-label=\"%s\"></canvas>\n"
        "<div id=\"curves\"></div>\n<p class=\"note\">%s</p>\n"
        "<div class=\"scroll\"><table id=\"sockets\"></table></div>\n"
        "<p id=\"reduction\" class=\"note\"></p>\n<p class=\"note\">%s</p></section>\n",
        _("Explore"), _("Socket"), _("From"), _("To"), _("Show all"), _("Timeline"),
        _("Drag across a plot to zoom in, and double-click to zoom out. Click a socket’s name "
          "to show only that socket."),
        _("Figures are means over the filtered sockets and time. The filters apply to this section "
          "only."));

    /* In JSON a "<" can only be inside a string, where its escape means the same. */
    g_autoptr(GString) data = g_string_new(json);
    g_string_replace(data, "<", "\\u003c", 0);
    g_string_append_printf(out, "<script id=\"data\" type=\"application/json\">%s</script>\n",
                           data->str);
}

static void append_findings(GString *out, const HrContents *contents)
{
    if (contents->n_findings == 0)
        return;
    hr_html_printf(out, "<section id=\"findings\"><h2>%s</h2>\n",
                   hr_contents_findings_title(contents));
    for (guint i = 0; i < contents->n_findings; i++) {
        const HrFinding *finding = contents->verdict->findings->pdata[i];
        g_autofree char *heading = hr_finding_heading(finding);
        g_autofree char *advice = g_strdup_printf(_("What to try: %s"), finding->advice);
        g_string_append(out, "<div class=\"finding\">");
        hr_html_element(out, "h3", NULL, heading);
        hr_html_element(out, "p", NULL, finding->text);
        if (hr_contents_explains(contents, i)) {
            hr_html_element(out, "p", "meaning", finding->meaning);
            hr_html_element(out, "p", "advice", advice);
        }
        g_string_append(out, "</div>\n");
    }
    g_autofree char *more = hr_contents_more_findings(contents);
    if (more)
        hr_html_element(out, "p", "note", more);
    g_string_append(out, "</section>\n");
}

static void append_list(GString *out, const char *id, const char *title, const GPtrArray *sentences)
{
    if (sentences->len == 0)
        return;
    hr_html_printf(out, "<section id=\"%s\"><h2>%s</h2><ul>\n", id, title);
    for (guint i = 0; i < sentences->len; i++)
        hr_html_element(out, "li", NULL, sentences->pdata[i]);
    g_string_append(out, "</ul></section>\n");
}

static gboolean append_item(GString *out, const HrItem *item, const HrStyle *style, GError **error)
{
    hr_html_printf(out, "<article id=\"%s-%s\">", item->plot ? "plot" : "table", item->name);
    hr_html_element(out, "h3", NULL, item->title);
    hr_html_element(out, "p", "note", item->summary);
    if (item->plot && !hr_html_picture(out, item->plot, style, error))
        return FALSE;
    if (item->table && item->table->n_rows > 0)
        hr_html_table(out, item->table, style);
    for (guint i = 0; i < item->notes->len; i++)
        hr_html_element(out, "p", "note", item->notes->pdata[i]);
    g_string_append(out, "</article>\n");
    return TRUE;
}

static gboolean append_chapters(GString *out, const HrContents *contents, guint first, guint end,
                                const HrStyle *style, GError **error)
{
    for (guint i = first; i < end; i++) {
        const HrChapter *chapter = contents->chapters->pdata[i];
        hr_html_printf(out, "<section id=\"chapter-%u\"><h2>%s</h2>\n", i, chapter->title);
        for (guint k = 0; k < chapter->items->len; k++)
            if (!hr_query_check(contents->query, error) ||
                !append_item(out, chapter->items->pdata[k], style, error))
                return FALSE;
        g_string_append(out, "</section>\n");
    }
    return TRUE;
}

GBytes *hr_html_render(const HrContents *contents, const HrStyle *style, GError **error)
{
    g_autoptr(GString) script = whole_script();
    g_autofree char *json = hr_dashboard_json(contents->query, style);
    g_autoptr(GString) out = g_string_new(NULL);
    append_head(out, contents, style, script);

    g_string_append(out, "<body id=\"top\">\n");
    append_navigation(out, contents, json != NULL);
    g_string_append(out, "<main>\n");
    append_front(out, contents);
    append_list(out, "notices", _("Notices"), contents->notices);
    if (!append_chapters(out, contents, 0, contents->n_leading, style, error))
        return NULL;
    if (json)
        append_dashboard(out, json);
    append_findings(out, contents);
    if (!append_chapters(out, contents, contents->n_leading, contents->chapters->len, style, error))
        return NULL;
    append_list(out, "absences", _("Not in this report"), contents->absences);

    g_string_append_printf(out,
                           "<p class=\"note\">Headroom " HR_VERSION "</p></main>\n"
                           "<div id=\"tip\" hidden></div><div id=\"band\" hidden></div>\n"
                           "<script>%s</script>\n</body>\n</html>\n",
                           script->str);
    return g_string_free_to_bytes(g_steal_pointer(&out));
}
