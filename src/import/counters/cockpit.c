/* A job from ClusterCockpit's archive: the metric mem_bw of data.json, with meta.json beside it.
 * JSON-GLib would build a tree of all the metrics, so the text is walked in place. A value is a
 * pointer to its first character, or NULL. */
#include "import/counters/formats.h"

static const char *skip_space(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')
        at++;
    return at;
}

/* What follows a value, or NULL if the text ends inside it. */
static const char *skip_value(const char *at)
{
    if (*at != '{' && *at != '[' && *at != '"')
        return at + strcspn(at, ",]}");
    for (gssize depth = 0; (at = strpbrk(at, "\"{}[]")); at++) {
        if (*at != '"')
            depth += *at == '{' || *at == '[' ? 1 : -1;
        else
            while ((at = strpbrk(at + 1, "\"\\")) && *at == '\\' && at[1])
                at++;
        if (!at || depth == 0)
            break;
    }
    return at && *at != '\\' ? at + 1 : NULL;
}

/* The first element of an array; and the one after an element. */
static const char *first(const char *array)
{
    const char *at = array && *array == '[' ? skip_space(array + 1) : NULL;
    return at && *at != ']' ? at : NULL;
}

static const char *next(const char *element)
{
    const char *at = skip_value(element);
    return at && *(at = skip_space(at)) == ',' ? skip_space(at + 1) : NULL;
}

static const char *member(const char *object, const char *name)
{
    const char *key = object && *object == '{' ? skip_space(object + 1) : NULL;
    for (const char *end; key && *key == '"' && (end = skip_value(key));) {
        const char *colon = skip_space(end), *value = *colon == ':' ? skip_space(colon + 1) : NULL;
        if (!value || ((gsize)(end - key) == strlen(name) + 2 &&
                       g_ascii_strncasecmp(key + 1, name, strlen(name)) == 0))
            return value;
        key = next(value);
    }
    return NULL;
}

/* A string as it is written, made fit to show; empty for anything else. */
static char *text_of(const char *value)
{
    const char *end = value && *value == '"' ? skip_value(value) : NULL;
    g_autofree char *raw =
        end ? g_strndup(value + 1, MIN(end - value - 2, G_MAXUINT8)) : g_strdup("");
    return g_strdelimit(g_utf8_make_valid(raw, -1), "\r\n\t", ' ');
}

/* Some numbers are written as strings. */
static double number_of(const char *value)
{
    double number = NAN;
    return value && hr_number_read(value + (*value == '"'), ',', FALSE, &number) ? number : NAN;
}

static gboolean recognise(const char *head)
{
    return *skip_space(head) == '{' && strstr(head, "\"series\"") && strstr(head, "\"data\"") &&
           (strstr(head, "\"timestep\"") || strstr(head, "\"hostname\""));
}

char *hr_cockpit_data(const char *folder)
{
    g_autofree char *meta = g_build_filename(folder, "meta.json", NULL);
    g_autofree char *plain = g_build_filename(folder, "data.json", NULL);
    g_autofree char *packed = g_strconcat(plain, ".gz", NULL);
    return !g_file_test(meta, G_FILE_TEST_IS_REGULAR)    ? NULL
           : g_file_test(plain, G_FILE_TEST_IS_REGULAR)  ? g_steal_pointer(&plain)
           : g_file_test(packed, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&packed)
                                                         : NULL;
}

/* In an archive, the cluster's description is three folders above its jobs. */
static void read_cluster(HrInput *input, const char *subcluster)
{
    g_autofree char *path = g_build_filename(input->path, "..", "..", "..", "cluster.json", NULL);
    g_autoptr(HrLog) log = hr_log_open(path, NULL);
    const char *root = skip_space(hr_log_whole(log));
    for (const char *part = first(member(root, "subClusters")); part; part = next(part)) {
        g_autofree char *name = text_of(member(part, "name"));
        double sockets = number_of(member(part, "socketsPerNode"));
        if (g_str_equal(name, subcluster) && sockets >= 1 && sockets <= HR_MAX_SOCKETS)
            input->counters->sockets = sockets;
    }
}

static void read_meta(HrInput *input)
{
    g_autofree char *path = g_build_filename(input->path, "meta.json", NULL);
    g_autoptr(HrLog) log = hr_log_open(path, NULL);
    const char *root = skip_space(hr_log_whole(log));
    if (log->error)
        return;
    hr_input_add_file(input, path);

    double start = number_of(member(root, "startTime"));
    g_autoptr(GDateTime) date =
        start > 0 && start < G_MAXUINT32 ? g_date_time_new_from_unix_utc(start) : NULL;
    input->date = date ? g_date_time_format(date, "%F %R UTC") : NULL;

    /* Older archives say "exclusive": 1. */
    g_autofree char *shared = text_of(member(root, "shared"));
    double exclusive = number_of(member(root, "exclusive"));
    if (*shared ? !g_str_equal(shared, "none") : exclusive == 0 || exclusive == 2)
        hr_notices_add(
            input->notices, "shared-nodes",
            _("The job shared its nodes, so the traffic may include that of other jobs."));
    g_autofree char *subcluster = text_of(member(root, "subCluster"));
    read_cluster(input, subcluster);
}

/* Bytes per second of {"prefix": "G", "base": "B/s"} or, in older archives, of "GB/s"; or NAN. */
static double read_unit(const char *unit)
{
    static const char *const known[] = {"B/s", "KB/s", "MB/s", "GB/s", "TB/s"};
    g_autofree char *prefix = text_of(member(unit, "prefix")),
                    *base = text_of(member(unit, "base"));
    g_autofree char *plain = text_of(unit), *name = g_strconcat(plain, prefix, base, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(known); i++)
        if (g_ascii_strcasecmp(name, known[i]) == 0)
            return pow(1000, i);
    return NAN;
}

static guint find_node(HrRates *rates, GHashTable *nodes, const char *series)
{
    g_autofree char *host = text_of(member(series, "hostname"));
    gpointer number = NULL;
    if (!g_hash_table_lookup_extended(nodes, host, NULL, &number)) {
        number = GUINT_TO_POINTER(rates->nodes->len);
        g_hash_table_insert(nodes, host, number);
        g_ptr_array_add(rates->nodes, g_steal_pointer(&host));
    }
    return GPOINTER_TO_UINT(number);
}

/* Value i covers the job's step i; null is a missing one. */
static void read_values(HrRates *rates, HrRateColumn *column, const char *array, double length)
{
    gsize step = 0;
    for (const char *at = first(array); at && !rates->log->error; step++) {
        double value = NAN;
        const char *end = hr_number_read(at + (*at == '"'), ',', FALSE, &value);
        if (step == rates->steps.n && !hr_rates_step(rates, (step + 1) * length, 0))
            return;
        hr_rates_set(rates, column, step, value);
        if (step % HR_STEPS_UNREPORTED == 0)
            hr_log_reach(rates->log, at);
        at = end && *end == ',' ? skip_space(end + 1) : next(at);
    }
}

static void read_metric(HrRates *rates, const char *metric, const char *scope)
{
    double unit = read_unit(member(metric, "unit")), length = number_of(member(metric, "timestep"));
    if (isnan(unit) || !(length > 0)) {
        hr_fail(hr_log_error(rates->log), HR_ERROR_INPUT,
                _("%s: mem_bw lacks its “timestep”, or a “unit” of bytes per second."),
                rates->log->path);
        return;
    }

    g_autoptr(GHashTable) nodes = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean socket = g_str_equal(scope, "socket"), node = g_str_equal(scope, "node");
    for (const char *series = first(member(metric, "series")); series && !rates->log->error;
         series = next(series)) {
        guint id = node ? 0 : fmin(fmax(number_of(member(series, "id")), 0), HR_MAX_SOCKETS);
        g_autofree char *name =
            node ? g_strdup("mem_bw") : g_strdup_printf("mem_bw %s %u", scope, id);
        HrRateColumn column = {
            name,
            find_node(rates, nodes, series),
            {unit, HR_DIRECTION_BOTH, socket ? HR_EXTENT_SOCKET : HR_EXTENT_NODE, id},
            TRUE};
        read_values(rates, hr_rates_add_column(rates, column), member(series, "data"), length);
    }
}

static void parse(HrRates *rates)
{
    const char *root = skip_space(hr_log_whole(rates->log)), *scopes = member(root, "mem_bw");
    if (*root != '{' || !skip_value(scopes ? scopes : root)) {
        hr_fail(hr_log_error(rates->log), HR_ERROR_INPUT,
                _("%s is cut short, or is not JSON. Copy it again."), rates->log->path);
        return;
    }
    read_meta(rates->input);
    /* Memory domains are not tied to sockets, so they are added up. */
    for (const char *const *scope = (const char *[]){"socket", "node", "memoryDomain", NULL};
         *scope; scope++) {
        const char *metric = member(scopes, *scope);
        if (metric) {
            read_metric(rates, metric, *scope);
            return;
        }
    }
    hr_fail(hr_log_error(rates->log), HR_ERROR_MISSING,
            _("%s has no counters of memory traffic. %s"), rates->log->path,
            _(hr_cockpit_format.advice));
}

const HrCounterFormat hr_cockpit_format = {
    recognise, parse,
    N_("Ask the cluster’s administrators to collect mem_bw, which comes from LIKWID’s group MEM.")};
