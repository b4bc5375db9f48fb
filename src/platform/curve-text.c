/* Parses curves from columns, CSV and JSON. */
#include "platform/curve-text.h"

#include "base/text-file.h"
#include "platform/fields.h"

/* JSON-GLib recurses without a limit of its own. */
#define MAX_JSON_DEPTH 64

enum {
    READ_PERCENT,
    BANDWIDTH,
    LATENCY,
    CSV_COLUMNS,
};

static const char *const csv_names[CSV_COLUMNS] = {"read_pct_rounded", "bandwidth_smooth",
                                                   "latency_smooth"};

typedef struct {
    char separator; /* 0 until the header is found */
    guint n_cells;
    guint place[CSV_COLUMNS];
} CsvHeader;

GArray *hr_points_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(HrPoint));
}

static void raw_curve_clear(gpointer data)
{
    g_clear_pointer(&((HrRawCurve *)data)->points, g_array_unref);
}

GArray *hr_raw_curves_new(void)
{
    GArray *curves = g_array_new(FALSE, FALSE, sizeof(HrRawCurve));
    g_array_set_clear_func(curves, raw_curve_clear);
    return curves;
}

/* Returns the new curve's points, or NULL past the limit. */
static GArray *add_curve(GArray *curves, double read_percent, const char *name, GError **error)
{
    if (curves->len == HR_MAX_CURVES) {
        hr_fail(error, HR_ERROR_LIMIT, _("%s: There are more than the limit of %d curves."), name,
                HR_MAX_CURVES);
        return NULL;
    }
    HrRawCurve curve = {read_percent, hr_points_new()};
    g_array_append_val(curves, curve);
    return curve.points;
}

static gboolean is_missing(const char *cell)
{
    static const char *const words[] = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-"};
    for (guint i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(cell, words[i]) == 0)
            return TRUE;
    return FALSE;
}

/* A spreadsheet's marks for cells that it could not work out start with "#" too. */
static gboolean is_comment(const char *text)
{
    if (*text != '#')
        return FALSE;
    gsize length = strspn(text + 1, G_CSET_A_2_Z "/0");
    return g_ascii_strncasecmp(text, "#N/A", strlen("#N/A")) != 0 &&
           !(length > 0 && (text[1 + length] == '!' || text[1 + length] == '?'));
}

/* A bandwidth, and a latency unless that is missing. */
static gboolean parse_point(const char *line, const char *separators, HrPoint *point)
{
    g_auto(GStrv) words = hr_split_words(line, separators);
    point->latency = NAN;
    return g_strv_length(words) <= 2 && hr_parse_number(words[0], &point->bandwidth) &&
           (!words[1] || is_missing(words[1]) || hr_parse_number(words[1], &point->latency));
}

/* A line that ends in a number is a damaged point, not a title. */
static gboolean is_title(const char *line)
{
    g_auto(GStrv) words = hr_split_words(line, " \t;|\"");
    double number;
    return !strchr("0123456789+-.", *line) &&
           !hr_parse_number(words[g_strv_length(words) - 1], &number);
}

gboolean hr_curves_from_columns(GArray *curves, double read_percent, const char *text,
                                const char *name, GError **error)
{
    GArray *points = add_curve(curves, read_percent, name, error);
    if (!points)
        return FALSE;

    g_autofree char *copy = g_strdup(text);
    char *cursor = copy;
    guint number = 0;
    for (char *line; (line = hr_text_next_line(&cursor));) {
        number++;
        char *start = line + strspn(line, " \t;,|\"");
        char *after = *start == '#' && !is_comment(start) ? start + 1 : start;
        after[strcspn(after, "#")] = '\0';
        if (!*start || (points->len == 0 && is_title(start)))
            continue;

        /* A comma is a decimal mark wherever something else separates the two columns. */
        HrPoint point;
        gboolean plain = !strstr(line, ", ") && parse_point(line, " \t;|\"", &point) &&
                         (!isnan(point.latency) || strpbrk(start, "\t;|"));
        if (!plain && !parse_point(line, " \t,\"", &point))
            return hr_fail(error, HR_ERROR_INPUT,
                           _("%s:%u: Expected two numbers, a bandwidth and a latency, but found "
                             "“%.60s”."),
                           name, number, line);
        g_array_append_val(points, point);
    }
    return TRUE;
}

/* Cuts a line into cells in place, without their quotes and surrounding space. */
static GPtrArray *split_cells(char *line, char separator)
{
    GPtrArray *cells = g_ptr_array_new();
    gboolean quoted = FALSE;
    char *cell = line, *out = line;
    for (const char *in = line;; in++) {
        char c = *in;
        if (c == '"') {
            quoted = !quoted;
        } else if (c && (quoted || c != separator)) {
            *out++ = c;
        } else {
            *out++ = '\0';
            g_ptr_array_add(cells, g_strstrip(cell));
            cell = out;
            if (!c)
                return cells;
        }
    }
}

static gboolean same_heading(gconstpointer cell, gconstpointer name)
{
    g_autofree char *plain = g_strdelimit(g_strdup(cell), " -", '_');
    return g_ascii_strcasecmp(plain, name) == 0;
}

static void find_header(const char *line, CsvHeader *header)
{
    for (const char *separator = ",;\t|"; *separator && !header->separator; separator++) {
        g_autofree char *copy = g_strdup(line);
        g_autoptr(GPtrArray) cells = split_cells(copy, *separator);
        guint found = 0;
        for (guint i = 0; i < CSV_COLUMNS; i++)
            found += g_ptr_array_find_with_equal_func(cells, csv_names[i], same_heading,
                                                      &header->place[i]);
        header->n_cells = cells->len;
        header->separator = found == CSV_COLUMNS ? *separator : '\0';
    }
}

static GArray *find_or_add_curve(GArray *curves, double read_percent, const char *name,
                                 GError **error)
{
    for (guint i = 0; i < curves->len; i++)
        if (g_array_index(curves, HrRawCurve, i).read_percent == read_percent)
            return g_array_index(curves, HrRawCurve, i).points;
    return add_curve(curves, read_percent, name, error);
}

/* A row without a read percentage or a bandwidth is no point, and is passed over. */
static gboolean read_row(GArray *curves, const CsvHeader *header, char *line, const char *name,
                         guint number, GError **error)
{
    g_autoptr(GPtrArray) cells = split_cells(line, header->separator);
    if (cells->len > header->n_cells && *(const char *)cells->pdata[header->n_cells])
        return hr_fail(error, HR_ERROR_INPUT, _("%s:%u: This row has more cells than the header."),
                       name, number);

    const char *texts[CSV_COLUMNS];
    for (guint i = 0; i < CSV_COLUMNS; i++)
        texts[i] = header->place[i] < cells->len ? cells->pdata[header->place[i]] : "";
    if (is_missing(texts[READ_PERCENT]) || is_missing(texts[BANDWIDTH]))
        return TRUE;

    double values[CSV_COLUMNS] = {[LATENCY] = NAN};
    for (guint i = 0; i < CSV_COLUMNS; i++) {
        if (!is_missing(texts[i]) && !hr_parse_number(texts[i], &values[i]))
            return hr_fail(error, HR_ERROR_INPUT, _("%s:%u: “%.60s” under %s is not a number."),
                           name, number, texts[i], csv_names[i]);
    }

    GArray *points = find_or_add_curve(curves, values[READ_PERCENT], name, error);
    HrPoint point = {values[BANDWIDTH], values[LATENCY]};
    return points && g_array_append_val(points, point);
}

gboolean hr_curves_from_csv(GArray *curves, const char *text, const char *name, GError **error)
{
    g_autofree char *copy = g_strdup(text);
    char *cursor = copy;
    CsvHeader header = {0};
    guint number = 0;
    for (char *line; (line = hr_text_next_line(&cursor));) {
        number++;
        if (!header.separator)
            find_header(line, &header);
        else if (!is_comment(line) && !read_row(curves, &header, line, name, number, error))
            return FALSE;
    }
    return header.separator ||
           hr_fail(error, HR_ERROR_INPUT,
                   _("%s is not a platform. Give a platform file, a Mess-Paraver config, a folder "
                     "of curves, JSON curves, or a CSV file with the columns %s, %s and %s."),
                   name, csv_names[READ_PERCENT], csv_names[BANDWIDTH], csv_names[LATENCY]);
}

static gboolean read_json_points(GArray *points, JsonNode *node)
{
    if (!JSON_NODE_HOLDS_ARRAY(node))
        return FALSE;
    JsonArray *list = json_node_get_array(node);
    for (guint i = 0; i < json_array_get_length(list); i++) {
        JsonNode *entry = json_array_get_element(list, i);
        JsonArray *pair = JSON_NODE_HOLDS_ARRAY(entry) ? json_node_get_array(entry) : NULL;
        HrPoint point = {.latency = NAN};
        if (!pair || json_array_get_length(pair) != 2 ||
            !hr_json_number(json_array_get_element(pair, 0), &point.bandwidth) ||
            !(json_array_get_null_element(pair, 1) ||
              hr_json_number(json_array_get_element(pair, 1), &point.latency)))
            return FALSE;
        g_array_append_val(points, point);
    }
    return TRUE;
}

gboolean hr_curves_from_json(GArray *curves, JsonObject *object, const char *name, GError **error)
{
    g_autoptr(GList) keys = json_object_get_members(object);
    for (const GList *key = keys; key; key = key->next) {
        double read_percent;
        if (!hr_parse_number(key->data, &read_percent))
            return hr_fail(error, HR_ERROR_INPUT,
                           _("%s is neither curves nor a config: “%.60s” is not a read percentage, "
                             "and there is no “cpu_model”."),
                           name, (const char *)key->data);
        GArray *points = add_curve(curves, read_percent, name, error);
        if (!points)
            return FALSE;
        if (!read_json_points(points, json_object_get_member(object, key->data)))
            return hr_fail(error, HR_ERROR_INPUT,
                           _("%s: Point %u of the curve for %g%% reads is not a pair of numbers, "
                             "[bandwidth, latency]."),
                           name, points->len + 1, read_percent);
    }
    return TRUE;
}

/* JSON-GLib would let through comments and single quotes, which could hide the depth, and a second
 * object, which would silently replace the first. */
static gboolean check_json(const char *text, const char *name, GError **error)
{
    gboolean quoted = FALSE, opened = FALSE;
    int depth = 0;
    guint line = 1;
    for (const char *c = text; *c; c++) {
        line += *c == '\n';
        if (depth == 0 && !strchr(" \t\r\n/#", *c)) {
            if (opened || !strchr("{[", *c))
                return hr_fail(error, HR_ERROR_INPUT,
                               _("%s:%u: There is text outside the file’s one JSON object."), name,
                               line);
            opened = TRUE;
        }
        if (*c == '"')
            quoted = !quoted;
        else if (quoted)
            c += c[0] == '\\' && c[1];
        else if (strchr("'/#", *c))
            return hr_fail(error, HR_ERROR_INPUT,
                           _("%s:%u: JSON has neither comments nor single quotes."), name, line);
        else
            depth += (*c == '[' || *c == '{') - (*c == ']' || *c == '}');
        if (depth > MAX_JSON_DEPTH)
            return hr_fail(error, HR_ERROR_LIMIT, _("%s nests deeper than the limit of %d levels."),
                           name, MAX_JSON_DEPTH);
    }
    return TRUE;
}

typedef struct {
    GHashTable *seen;
    char *repeated;
} Keys;

/* Of a key that is given twice, JSON-GLib would silently keep the last. */
static void note_key(JsonParser *parser, JsonObject *object, const char *key, Keys *keys)
{
    if (!g_hash_table_add(keys->seen, g_strdup_printf("%p %s", (void *)object, key)) &&
        !keys->repeated)
        keys->repeated = g_strdup(key);
}

JsonObject *hr_json_parse(const char *text, const char *name, GError **error)
{
    g_autoptr(JsonParser) parser = json_parser_new_immutable();
    g_autoptr(GError) problem = NULL;
    if (!check_json(text, name, error))
        return NULL;

    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Keys keys = {seen};
    g_signal_connect(parser, "object-member", G_CALLBACK(note_key), &keys);
    gboolean parsed = json_parser_load_from_data(parser, text, -1, &problem);
    g_autofree char *repeated = keys.repeated;
    if (repeated) {
        hr_fail(error, HR_ERROR_INPUT, _("%s: The key “%.60s” is there twice."), name, repeated);
        return NULL;
    }
    if (!parsed) {
        const char *unnamed = "<data>:";
        gboolean placed = g_str_has_prefix(problem->message, unnamed);
        hr_fail(error, HR_ERROR_INPUT, placed ? "%s:%s" : "%s: %s", name,
                problem->message + (placed ? strlen(unnamed) : 0));
        return NULL;
    }
    JsonNode *root = json_parser_get_root(parser);
    if (root && JSON_NODE_HOLDS_OBJECT(root))
        return json_node_dup_object(root);
    hr_fail(error, HR_ERROR_INPUT, _("%s does not hold a JSON object, {…}."), name);
    return NULL;
}

gboolean hr_json_number(JsonNode *node, double *value)
{
    GType type = node && JSON_NODE_HOLDS_VALUE(node) ? json_node_get_value_type(node) : 0;
    if (type == G_TYPE_STRING)
        return hr_parse_number(json_node_get_string(node), value);
    if (type != G_TYPE_DOUBLE && type != G_TYPE_INT64)
        return FALSE;
    *value = json_node_get_double(node);
    return isfinite(*value);
}
