/* What likwid-perfctr writes with -t. A header names each group's metrics, and a row has a group,
 * the numbers of metrics and threads, the time, and then every thread's value of each metric. */
#include "import/counters/formats.h"

/* No node has more sockets. Where more threads show traffic, each counts its own. */
#define MOST_SOCKETS 8
#define SEPARATORS " ,;\t\""

typedef struct {
    char *name;
    guint place; /* among the group's metrics */
    HrMeasure measure;
} Metric;

typedef struct {
    HrRates *rates;
    GRegex *pattern; /* of the metrics of memory */
    char *processor;
    guint n_groups;
    /* The first group that measures memory, from 1; its metrics of memory, and all. */
    guint group, n_metrics;
    GArray *metrics;
    int runtime;            /* the place of the metric that says how long a row took, or -1 */
    guint n_threads;        /* 0 until the group's first row */
    HrRateColumn **columns; /* by thread, then by `metrics` */
    guint64 stopped;        /* rows in which a thread that had traffic shows none */
} Reader;

typedef struct {
    double group, n_metrics, n_threads, time;
    char separator;
    const char *values;
} Row;

static const char *skip_separators(const char *at)
{
    while (*at == ' ' || *at == ',' || *at == ';' || *at == '\t' || *at == '"')
        at++;
    return at;
}

/* Reads the start of a row, which may go on past its line. */
static gboolean read_row(const char *line, Row *row)
{
    const char *at = skip_separators(line);
    const char *after = at + strspn(at, G_CSET_DIGITS);
    row->separator = after[*after == '"'];
    if (after == at || !row->separator || !strchr(SEPARATORS, row->separator))
        return FALSE;
    double *const fields[] = {&row->group, &row->n_metrics, &row->n_threads, &row->time};
    for (guint i = 0; i < G_N_ELEMENTS(fields); i++) {
        at = hr_number_read(skip_separators(at), row->separator, FALSE, fields[i]);
        if (!at ||
            (fields[i] != &row->time && !(*fields[i] >= 1 && *fields[i] == floor(*fields[i]))))
            return FALSE;
    }
    row->values = at;
    return row->n_metrics * row->n_threads <= HR_MAX_THREADS;
}

/* Finds up to `most` values of a row, and returns how many there are. */
static gsize find_values(const Row *row, const char **values, gsize most)
{
    gsize n = 0;
    for (const char *at = row->values; *(at = skip_separators(at)) && *at != '\n' && *at != '\r';
         n++) {
        if (n < most)
            values[n] = at;
        while (*at != row->separator && (guchar)*at >= ' ')
            at++;
        at += *at && *at != '\n' && *at != '\r';
    }
    return n;
}

static gboolean is_complete(const Row *row)
{
    return row->n_metrics > 1 && find_values(row, NULL, 0) == row->n_metrics * row->n_threads;
}

/* Its time tells a row from a table of whole numbers. */
gboolean hr_likwid_has_rows(const char *head)
{
    Row row;
    for (const char *line = head; *line; line += strcspn(line, "\r\n"), line += *line != '\0')
        if (read_row(line, &row) && row.time != floor(row.time) && is_complete(&row))
            return TRUE;
    return FALSE;
}

static gboolean recognise(const char *head)
{
    return strstr(head, "CpuCount") || (strstr(head, "CPU type:") && strstr(head, "CPU clock:")) ||
           hr_likwid_has_rows(head);
}

static gboolean swap_ending(char *text, const char *one, const char *other)
{
    const char *from = g_str_has_suffix(text, one)     ? one
                       : g_str_has_suffix(text, other) ? other
                                                       : NULL;
    if (from)
        g_strlcpy(text + strlen(text) - strlen(from), from == one ? other : one, strlen(from) + 1);
    return from != NULL;
}

/* job.out goes with job.err, beside it or in a folder that is named likewise. */
char *hr_likwid_partner(const char *path)
{
    g_autofree char *absolute = hr_absolute_path(path);
    g_autofree char *folder = g_path_get_dirname(absolute), *name = g_path_get_basename(absolute);
    if (!swap_ending(name, "out", "err") && !swap_ending(name, "out.gz", "err.gz"))
        return NULL;
    for (guint attempt = 0; attempt < 2; attempt++, swap_ending(folder, "out", "err")) {
        g_autofree char *partner = g_build_filename(folder, name, NULL);
        if (g_file_test(partner, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&partner);
    }
    return NULL;
}

/* For names such as "Memory read bandwidth [MBytes/s]" and "HBM bandwidth [MBytes/s]". */
static GRegex *metric_pattern(void)
{
    return g_regex_new(
        "^(?:(HBM|MCDRAM Memory)|DDR|DDR Memory|Memory) (?:(read|load) |(write|writeback|evict) )?"
        "bandwidth (?:\\(channels.*\\) )?\\[MBytes/s\\]$",
        G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
}

static gboolean read_metric(const GRegex *pattern, const char *name, HrMeasure *measure)
{
    g_autoptr(GMatchInfo) match = NULL;
    int starts[3] = {-1, -1, -1};
    if (!g_regex_match(pattern, name, 0, &match))
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(starts); i++)
        g_match_info_fetch_pos(match, i + 1, &starts[i], NULL);
    *measure =
        (HrMeasure){1e6,
                    starts[1] >= 0   ? HR_DIRECTION_READ
                    : starts[2] >= 0 ? HR_DIRECTION_WRITE
                                     : HR_DIRECTION_BOTH,
                    HR_EXTENT_SOCKET, .memory = starts[0] >= 0 ? HR_MEMORY_HBM : HR_MEMORY_DDR};
    return TRUE;
}

/* With -o, names are parted by spaces and hold spaces too. Those of memory, and all that stand
 * before them, end in a unit, except for these few. */
static gboolean ends_name(const char *start, const char *end)
{
    for (const char *const *ending = (const char *[]){"]", " CPI", " IPC", " intensity", NULL};
         *ending; ending++) {
        gsize length = strlen(*ending);
        if ((gsize)(end - start) >= length && memcmp(end - length, *ending, length) == 0)
            return TRUE;
    }
    return FALSE;
}

static GStrv split_names(const char *names)
{
    const char *separator = strpbrk(names, "|,;\t");
    if (separator && separator - names <= (gssize)strlen("\""))
        return g_strsplit(separator + 1, (const char[]){*separator, '\0'}, HR_MAX_COUNTERS);
    g_autofree char *parted = g_strdup(names);
    for (char *at = parted; (at = strchr(at, ' ')); at++)
        if (ends_name(names, names + (at - parted)))
            *at = '\n';
    return g_strsplit(parted, "\n", HR_MAX_COUNTERS);
}

static void read_header(Reader *reader, const char *line)
{
    const char *const last_fixed = "Total runtime [s]";
    const char *type = strstr(line, "CPU type:"), *names = strstr(line, last_fixed);
    if (type && !reader->processor)
        reader->processor = g_strdup(type);
    if (!names || !strstr(line, "CpuCount") || reader->group)
        return;

    g_auto(GStrv) all = split_names(names + strlen(last_fixed));
    reader->n_groups++;
    reader->runtime = -1;
    reader->n_metrics = 0;
    for (guint i = 0; all[i]; i++) {
        Metric metric = {g_strstrip(g_strdelimit(all[i], "\"", ' ')), i};
        reader->n_metrics = *metric.name ? i + 1 : reader->n_metrics;
        reader->runtime =
            g_str_equal(metric.name, "Runtime (RDTSC) [s]") ? (int)i : reader->runtime;
        if (strcasestr(metric.name, "bandwidth") && reader->metrics->len < HR_MAX_CHANNELS &&
            read_metric(reader->pattern, metric.name, &metric.measure)) {
            metric.name = g_strdup(metric.name);
            g_array_append_val(reader->metrics, metric);
            reader->group = reader->n_groups;
        }
    }
}

static void read_partner(Reader *reader)
{
    g_autofree char *path = hr_likwid_partner(reader->rates->log->path);
    g_autoptr(HrLog) log = path ? hr_log_open(path, reader->rates->log->progress) : NULL;
    for (const char *line; log && !reader->group && (line = hr_log_next(log));)
        read_header(reader, line);
    if (log && g_error_matches(log->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        g_propagate_error(hr_log_error(reader->rates->log), g_steal_pointer(&log->error));
    else if (reader->n_groups > 0)
        hr_input_add_file(reader->rates->input, path);
    else
        hr_fail(hr_log_error(reader->rates->log), HR_ERROR_INPUT,
                _("%s has the rows of a LIKWID timeline, but not the header that names their "
                  "metrics, which went to standard output. Put that beside it, as NAME.out for "
                  "NAME.err, or join the two with the header first."),
                reader->rates->log->path);
}

static void add_columns(Reader *reader, guint n_threads)
{
    guint n = reader->metrics->len;
    reader->n_threads = n_threads;
    reader->columns = g_new(HrRateColumn *, (gsize)n_threads * n);
    for (guint i = 0; i < n_threads * n; i++) {
        const Metric *metric = &g_array_index(reader->metrics, Metric, i % n);
        g_autofree char *name = g_strdup_printf("%s #%u", metric->name, i / n);
        HrRateColumn column = {name, .measure = metric->measure, .per_second = TRUE};
        column.measure.socket = i / n;
        reader->columns[i] = hr_rates_add_column(reader->rates, column);
    }
}

static double number_at(const char *text, char separator)
{
    double value = NAN;
    return hr_number_read(text, separator, FALSE, &value) ? value : NAN;
}

/* A memory that is in use is never at exactly zero, so zeros mean that nothing was counted. */
static void put_thread(Reader *reader, const Row *row, const char *const *values, guint thread)
{
    guint n = reader->metrics->len;
    HrRateColumn *const *columns = reader->columns + (gsize)thread * n;
    double rates[HR_MAX_CHANNELS];
    gboolean busy = FALSE;
    for (guint i = 0; i < n; i++) {
        gsize place = g_array_index(reader->metrics, Metric, i).place;
        rates[i] = number_at(values[place * reader->n_threads + thread], row->separator);
        busy |= rates[i] > 0;
    }
    for (guint i = 0; busy && i < n; i++)
        hr_rates_put(reader->rates, columns[i], rates[i]);
    reader->stopped += !busy && columns[0]->counted;
}

static void put_row(Reader *reader, const Row *row, GPtrArray *room)
{
    gsize expected = row->n_metrics * row->n_threads;
    gboolean ours = row->group == reader->group;
    gboolean fits = row->n_metrics == reader->n_metrics && row->n_threads <= HR_MAX_COUNTERS &&
                    (!reader->n_threads || row->n_threads == reader->n_threads);
    g_ptr_array_set_size(room, ours && fits ? expected : 0);
    const char **values = (const char **)room->pdata;
    gsize found = find_values(row, values, room->len);
    if (found != expected || (ours && !fits)) {
        hr_rates_skip(reader->rates, found == expected || (ours && fits));
        return;
    }

    if (ours && !reader->n_threads)
        add_columns(reader, row->n_threads);
    double length =
        ours && reader->runtime >= 0
            ? number_at(values[(gsize)reader->runtime * reader->n_threads], row->separator)
            : 0;
    if (hr_rates_step(reader->rates, row->time, length))
        for (guint thread = 0; ours && thread < reader->n_threads; thread++)
            put_thread(reader, row, values, thread);
}

static gboolean is_of(const Reader *reader, const char *processor)
{
    return reader->processor && strstr(reader->processor, processor);
}

/* Says what this processor's figures really are. */
static void interpret(const Reader *reader)
{
    static const char *const families[][2] = {
        {"SandyBridge EN", "snbep"}, {"IvyBridge EN", "ivbep"}, {"Haswell EN", "hswep"},
        {"Broadwell EN", "bdx"},     {"Skylake SP", "skx"},     {"Cascadelake SP", "skx"},
        {"Icelake SP", "icx"},       {"SapphireRapids", "spr"}, {"GraniteRapids", "gnr"},
        {"(Zen2)", "zen2"},          {"(Zen4", "zen4"}};
    HrRates *rates = reader->rates;
    HrNotices *notices = rates->input->notices;
    for (guint i = 0; i < G_N_ELEMENTS(families); i++)
        rates->family = is_of(reader, families[i][0]) ? families[i][1] : rates->family;

    guint carriers = 0;
    for (guint thread = 0; thread < reader->n_threads; thread++)
        carriers += reader->columns[(gsize)thread * reader->metrics->len]->counted;
    gboolean a64fx = is_of(reader, "A64FX"), per_core = a64fx || carriers > MOST_SOCKETS;
    for (guint i = 0; i < rates->columns->len; i++) {
        HrRateColumn *column = rates->columns->pdata[i];
        column->measure.extent = per_core ? HR_EXTENT_NODE : HR_EXTENT_SOCKET;
        column->measure.memory = a64fx ? HR_MEMORY_HBM : column->measure.memory;
        /* LIKWID 5.0 calls Zen 2's first channel reads, and its second writes. */
        column->rank = is_of(reader, "(Zen2)") && column->measure.direction != HR_DIRECTION_BOTH;
        if (strstr(column->name, "(channels"))
            hr_notices_add(notices, "some-channels",
                           _("This group counts only some of the memory channels, so bandwidth, "
                             "latency and stress are too low."));
    }
    rates->renumber = !per_core;

    if (per_core)
        hr_notices_add(notices, "per-core",
                       _("Each thread counts its own traffic here, so that of threads which were "
                         "not measured is missing."));
    if (is_of(reader, "(Zen2)"))
        hr_notices_add(notices, "some-channels",
                       _("On Zen 2, LIKWID estimates the bandwidth from two of a socket’s eight "
                         "channels, and cannot tell reads from writes."));
    if (reader->stopped > 0)
        hr_notices_add(notices, "stopped-counters",
                       ngettext("%llu reading is exactly zero and is left out. Counters stop when "
                                "another likwid-perfctr on the socket ends.",
                                "%llu readings are exactly zero and are left out. Counters stop "
                                "when another likwid-perfctr on the socket ends.",
                                reader->stopped),
                       (unsigned long long)reader->stopped);
}

static void metric_clear(gpointer metric)
{
    g_free(((Metric *)metric)->name);
}

static void parse(HrRates *rates)
{
    g_autoptr(GArray) metrics = g_array_new(FALSE, FALSE, sizeof(Metric));
    g_array_set_clear_func(metrics, metric_clear);
    g_autoptr(GPtrArray) room = g_ptr_array_new();
    g_autoptr(GRegex) pattern = metric_pattern();
    Reader reader = {rates, pattern, .metrics = metrics};
    Row row;
    for (const char *line; (line = hr_log_next(rates->log));) {
        if (!read_row(line, &row)) {
            read_header(&reader, line);
            continue;
        }
        if (reader.n_groups == 0 && is_complete(&row))
            read_partner(&reader);
        if (reader.n_groups > 0)
            put_row(&reader, &row, room);
    }
    interpret(&reader);
    g_free(reader.processor);
    g_free(reader.columns);
}

const HrCounterFormat hr_likwid_format = {
    recognise, parse,
    N_("Record with “likwid-perfctr -c N -g MEM -t 100ms ./program > memory.txt 2>&1”.")};
