/* Writes a summary with one entry a line, so that version control shows what changed, and reads
 * one strictly, since limits rest on it. */
#include "analysis/compare/summary-file.h"

#include "base/text-file.h"
#include "platform/curve-text.h"
#include "platform/fields.h"

#include <glib/gstdio.h>

#define MARK "headroom_summary"
#define VERSION 1
#define SUFFIX ".summary"
#define LARGEST (256 << 20)
#define PROBED (4 << 20) /* a larger file is a summary only by its suffix */

static const char *const portion_names[HR_N_PORTIONS] = {"all", "loop"};

/* An entry is a list of these. */
enum {
    NAME,
    FUNCTION,
    LOCATION,
    TEXT,
    LINE,
    END_LINE,
    AMOUNT,
    PERCENT,
    LEVEL,
    N_FIELDS
};

static void put_text(GString *out, const char *before, const char *text)
{
    g_string_append(out, before);
    if (!text) {
        g_string_append(out, "null");
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(JsonNode) node = json_node_init_string(json_node_alloc(), valid);
    g_autofree char *quoted = json_to_string(node, FALSE);
    g_string_append(out, quoted);
}

static void put_number(GString *out, const char *before, double number)
{
    g_string_append(out, before);
    if (isfinite(number))
        hr_append_number(out, number);
    else
        g_string_append(out, "null");
}

static void put_texts(GString *out, const char *key, GStrv texts)
{
    g_string_append_printf(out, ",\n \"%s\": [", key);
    for (guint i = 0; texts && texts[i]; i++)
        put_text(out, i ? ",\n  " : "\n  ", texts[i]);
    g_string_append_c(out, ']');
}

static void put_entries(GString *out, const char *key, const GArray *entries)
{
    g_string_append_printf(out, ",\n  \"%s\": %s", key, entries ? "[" : "null");
    for (guint i = 0; entries && i < entries->len; i++) {
        const HrEntry *entry = &g_array_index(entries, HrEntry, i);
        put_text(out, i ? ",\n   [" : "\n   [", entry->name);
        put_text(out, ",", entry->function);
        put_text(out, ",", entry->location);
        put_text(out, ",", entry->text);
        const double numbers[] = {entry->line, entry->end_line, entry->amount, entry->percent,
                                  entry->level};
        for (guint k = 0; k < G_N_ELEMENTS(numbers); k++)
            put_number(out, ",", numbers[k]);
        g_string_append_c(out, ']');
    }
    g_string_append(out, entries ? "]" : "");
}

static gboolean put_portion(GString *out, HrRunSummary *summary, HrPortion portion, GError **error)
{
    const HrPortionSummary *own = &summary->portions[portion];
    for (HrSummaryPart part = 0; part < HR_N_SUMMARY_PARTS; part++)
        if (!hr_run_summary_measure(summary, portion, part, error))
            return FALSE;

    g_string_append_printf(out, ",\n \"%s\": {\n  \"figures\": {", portion_names[portion]);
    for (HrFigure figure = 0; figure < HR_N_FIGURES; figure++) {
        put_text(out, figure ? ",\n   " : "\n   ", hr_figure_kinds[figure].name);
        put_number(out, ": ", own->figures[figure]);
    }
    g_string_append_c(out, '}');
    for (HrSummaryPart part = 0; part < HR_N_SUMMARY_PARTS; part++)
        put_entries(out, hr_summary_parts[part].name, own->parts[part]);
    g_string_append_c(out, '}');
    return TRUE;
}

GBytes *hr_summary_file_format(HrRunSummary *summary, GError **error)
{
    static const char *const truth[] = {"false", "true"};
    g_autoptr(GString) out = g_string_new(NULL);
    put_number(out, "{\"" MARK "\": ", VERSION);
    put_text(out, ",\n \"name\": ", summary->name);
    put_text(out, ",\n \"platform\": ", summary->platform);
    put_text(out, ",\n \"options\": ", summary->options);
    g_string_append_printf(out, ",\n \"synthetic\": %s,\n \"partial\": %s,\n \"placed\": %s",
                           truth[!!summary->synthetic], truth[!!summary->partial],
                           truth[!!summary->placed]);
    put_texts(out, "warnings", summary->warnings);
    put_texts(out, "marks", summary->marks);
    put_text(out, ",\n \"no_loop\": ", summary->no_loop);
    if (!put_portion(out, summary, HR_PORTION_ALL, error) ||
        (summary->marks && !put_portion(out, summary, HR_PORTION_LOOP, error)))
        return NULL;
    g_string_append(out, "}\n");
    return g_string_free_to_bytes(g_steal_pointer(&out));
}

gboolean hr_summary_file_probe(const char *path)
{
    if (g_str_has_suffix(path, SUFFIX))
        return !g_file_test(path, G_FILE_TEST_IS_DIR);
    GStatBuf status;
    g_autofree char *text = NULL;
    return g_stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= PROBED &&
           g_file_get_contents(path, &text, NULL, NULL) && strstr(text, "\"" MARK "\"");
}

gboolean hr_summary_file_refuse(const char *path, GError **error)
{
    return !hr_summary_file_probe(path) ||
           hr_fail(error, HR_ERROR_USAGE,
                   _("%s is a summary, which can only be the baseline: “headroom-cli compare "
                     "SUMMARY TRACE”."),
                   path);
}

/* Reading goes on past a fault, of which the first is reported. */
typedef struct {
    HrRunSummary *summary;
    const char *key;   /* that is being read */
    const char *fault; /* the key of the first fault, or NULL */
} Reader;

static gboolean expect(Reader *reader, gboolean right)
{
    if (!right && !reader->fault)
        reader->fault = reader->key;
    return right;
}

static JsonNode *member(Reader *reader, JsonObject *object, const char *key)
{
    reader->key = key;
    return object ? json_object_get_member(object, key) : NULL;
}

static gboolean holds(Reader *reader, JsonNode *node, GType type)
{
    return expect(reader, node && json_node_get_value_type(node) == type);
}

static gboolean is_null(JsonNode *node)
{
    return node && JSON_NODE_HOLDS_NULL(node);
}

static const char *get_text(Reader *reader, JsonNode *node, gboolean optional)
{
    return (optional && is_null(node)) || !holds(reader, node, G_TYPE_STRING)
               ? NULL
               : hr_run_summary_keep(reader->summary, json_node_get_string(node));
}

/* Only rounding leaves any of a summary's numbers below zero. */
static double get_number(Reader *reader, JsonNode *node)
{
    double number = NAN;
    expect(reader, is_null(node) || (hr_json_number(node, &number) && number > -1e-6));
    return number;
}

static guint get_line(Reader *reader, JsonNode *node)
{
    double line = get_number(reader, node);
    return expect(reader, line >= 0 && line <= G_MAXUINT) ? (guint)line : 0;
}

static gboolean get_truth(Reader *reader, JsonNode *node)
{
    return holds(reader, node, G_TYPE_BOOLEAN) && json_node_get_boolean(node);
}

static JsonObject *get_object(Reader *reader, JsonNode *node)
{
    return holds(reader, node, JSON_TYPE_OBJECT) ? json_node_get_object(node) : NULL;
}

static guint get_list(Reader *reader, JsonNode *node, JsonArray **list)
{
    *list = holds(reader, node, JSON_TYPE_ARRAY) ? json_node_get_array(node) : NULL;
    return *list ? json_array_get_length(*list) : 0;
}

static GStrv get_texts(Reader *reader, JsonNode *node)
{
    JsonArray *list;
    guint n = get_list(reader, node, &list);
    GStrv texts = g_new0(char *, n + 1);
    for (guint i = 0; i < n && !reader->fault; i++)
        texts[i] = g_strdup(get_text(reader, json_array_get_element(list, i), FALSE));
    return texts;
}

static GArray *get_entries(Reader *reader, JsonNode *node, HrSummaryPart part)
{
    if (is_null(node) && hr_summary_parts[part].needs)
        return NULL;
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(HrEntry));
    JsonArray *list, *fields;
    guint n = get_list(reader, node, &list);
    for (guint i = 0; i < n; i++) {
        if (!expect(reader, get_list(reader, json_array_get_element(list, i), &fields) == N_FIELDS))
            break;
        HrEntry entry = {get_text(reader, json_array_get_element(fields, NAME), FALSE),
                         get_text(reader, json_array_get_element(fields, FUNCTION), TRUE),
                         get_text(reader, json_array_get_element(fields, LOCATION), TRUE),
                         get_line(reader, json_array_get_element(fields, LINE)),
                         get_line(reader, json_array_get_element(fields, END_LINE)),
                         get_number(reader, json_array_get_element(fields, AMOUNT)),
                         get_number(reader, json_array_get_element(fields, PERCENT)),
                         get_number(reader, json_array_get_element(fields, LEVEL)),
                         get_text(reader, json_array_get_element(fields, TEXT), TRUE)};
        g_array_append_val(entries, entry);
    }
    return entries;
}

static void get_portion(Reader *reader, JsonObject *root, HrPortion portion)
{
    HrPortionSummary *own = &reader->summary->portions[portion];
    JsonObject *object = get_object(reader, member(reader, root, portion_names[portion]));
    JsonObject *figures = get_object(reader, member(reader, object, "figures"));
    for (HrFigure figure = 0; figure < HR_N_FIGURES; figure++) {
        double *value = &own->figures[figure];
        *value = get_number(reader, member(reader, figures, hr_figure_kinds[figure].name));
        if (figure == HR_FIGURE_SECONDS)
            expect(reader, !isnan(*value));
        if (!reader->summary->no_loop &&
            (figure == HR_FIGURE_ITERATIONS || figure == HR_FIGURE_PER_ITERATION))
            expect(reader, *value > 0);
    }
    for (HrSummaryPart part = 0; part < HR_N_SUMMARY_PARTS; part++)
        own->parts[part] =
            get_entries(reader, member(reader, object, hr_summary_parts[part].name), part);
}

static void get_summary(Reader *reader, JsonObject *root)
{
    HrRunSummary *summary = reader->summary;
    summary->name = get_text(reader, member(reader, root, "name"), FALSE);
    summary->platform = get_text(reader, member(reader, root, "platform"), TRUE);
    summary->options = get_text(reader, member(reader, root, "options"), FALSE);
    summary->synthetic = get_truth(reader, member(reader, root, "synthetic"));
    summary->partial = get_truth(reader, member(reader, root, "partial"));
    summary->placed = get_truth(reader, member(reader, root, "placed"));
    summary->warnings = get_texts(reader, member(reader, root, "warnings"));
    summary->no_loop = get_text(reader, member(reader, root, "no_loop"), TRUE);
    get_portion(reader, root, HR_PORTION_ALL);
    if (summary->no_loop)
        return;
    summary->marks = get_texts(reader, member(reader, root, "marks"));
    get_portion(reader, root, HR_PORTION_LOOP);
}

static gboolean check_version(JsonObject *root, const char *path, GError **error)
{
    double version = 0;
    if (!hr_json_number(json_object_get_member(root, MARK), &version) || version < VERSION)
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s is not a run’s summary: it has no version under “%s”."), path, MARK);
    return version == VERSION ||
           hr_fail(error, HR_ERROR_INPUT,
                   _("%s is a summary of format %g, and this Headroom reads format %d. Upgrade "
                     "Headroom, or save the summary again with this one."),
                   path, version, VERSION);
}

static void advise(GError **error)
{
    if (!error)
        return;
    g_autoptr(GError) cause = g_steal_pointer(error);
    hr_fail(error, HR_ERROR_INPUT,
            _("%s\nThe summary is damaged. Save it again with “headroom-cli check TRACE -o FILE”."),
            cause->message);
}

gpointer hr_summary_file_read(const char *path, GError **error)
{
    g_autofree char *text = hr_text_file_read(path, LARGEST, error);
    if (!text)
        return NULL;
    g_autoptr(JsonObject) root = hr_json_parse(text, path, error);
    if (!root) {
        advise(error);
        return NULL;
    }
    if (!check_version(root, path, error))
        return NULL;

    g_autoptr(HrRunSummary) summary = hr_run_summary_empty();
    Reader reader = {summary};
    get_summary(&reader, root);
    if (!reader.fault)
        return g_steal_pointer(&summary);
    hr_fail(error, HR_ERROR_INPUT, _("%s: “%s” is missing or wrong."), path, reader.fault);
    advise(error);
    return NULL;
}
