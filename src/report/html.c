/* Assembles the HTML page from a report's contents, style sheet and scripts. */
#include "report/report.h"

#include "report/html-body.h"
#include "report/markup.h"
#include "resources/report-assets.h"

#define ASSETS "/io/github/headroom/Headroom/report/"

/* Mail takes 10 MB. What cannot be made smaller has the rest of that. */
#define MOST_BYTES 9000000

/* They run as one script, in this order. */
static const char *const scripts[] = {
    "page.js",   "format.js",  "selection.js", "data.js",  "sums.js", "chart.js", "timeline.js",
    "curves.js", "figures.js", "csv.js",       "table.js", "run.js",  "bar.js",   "main.js"};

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

GBytes *hr_html_render(const HrContents *contents, const HrStyle *style, GError **error)
{
    g_autoptr(GString) script = whole_script();
    g_autoptr(GString) out = g_string_new(NULL);
    append_head(out, contents, style, script);
    if (!hr_html_body(g_string_append(out, "<body>\n"), contents, style, MOST_BYTES - script->len,
                      error))
        return NULL;
    g_string_append_printf(out, "<script>%s</script>\n</body>\n</html>\n", script->str);
    return g_string_free_to_bytes(g_steal_pointer(&out));
}
