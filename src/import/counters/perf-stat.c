/* What perf stat -I writes, plain, with -x or with -j: a line for each event and scope at the end
 * of each interval. */
#include "import/counters/formats.h"
#include "import/counters/perf-events.h"

/* perf itself knows some ten thousand. */
#define MAX_EVENTS 50000

/* Its texts lie in the line. */
typedef struct {
    double time, value; /* the value is NAN if it was not counted */
    double unit;        /* in bytes; 0 for counts */
    const char *scope;  /* as in "CPU16", "S0-D1" or "N0"; empty for the whole node */
    const char *event;
} Line;

/* Things by name. Names come in the same order in every interval, so the one that followed last
 * time is tried before the table. */
typedef struct Entry {
    gpointer value;
    struct Entry *next;
    char name[];
} Entry;

typedef struct {
    GHashTable *entries;
    Entry *last;
} Index;

typedef struct {
    HrPerfEvent kind;
    Index columns; /* by scope; without entries if it is not about memory */
} Event;

typedef struct {
    HrRates *rates;
    HrRules *rules;
    Index names; /* of the events */
    GPtrArray *events;
    GPtrArray *ambiguous; /* the columns of such events */
    gboolean open;        /* the latest step takes values */
    guint64 n_lines;      /* about memory */
    const char *doubled;  /* a counter that has two lines in one interval */
} Reader;

static Index index_new(void)
{
    return (Index){g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
}

/* A new name's value is NULL. */
static gpointer *index_find(Index *index, const char *name)
{
    Entry *entry = index->last ? index->last->next : NULL;
    if (!entry || strcmp(entry->name, name) != 0)
        entry = g_hash_table_lookup(index->entries, name);
    if (!entry) {
        gsize size = strlen(name) + 1;
        entry = g_malloc0(sizeof *entry + size);
        g_hash_table_insert(index->entries, memcpy(entry->name, name, size), entry);
    }
    if (index->last)
        index->last->next = entry;
    index->last = entry;
    return &entry->value;
}

static inline gboolean is_word(char c)
{
    return g_ascii_isalnum(c) || c == '<';
}

static inline char *skip_digits(const char *at)
{
    while (g_ascii_isdigit(*at))
        at++;
    return (char *)at;
}

static inline char *next_field(char *at)
{
    while (*at && !is_word(*at))
        at++;
    return at;
}

/* The bytes of a unit that the text starts with: 0 if it is of something else, NAN without one. */
static double read_unit(const char *text)
{
    static const struct {
        const char *name;
        double bytes;
    } units[] = {{"MiB", 1 << 20}, {"Bytes", 1}, {"MB", 1e6}, {"msec"}, {"ns"}, {"Joules"}};
    for (guint i = 0; i < G_N_ELEMENTS(units); i++) {
        const char *name = units[i].name;
        if (*text == *name && g_str_has_prefix(text, name) &&
            !g_ascii_isalnum(text[strlen(name)]) && text[strlen(name)] != '_')
            return units[i].bytes;
    }
    return NAN;
}

/* Returns the end of the value, or NULL. */
static char *read_value(char *at, char separator, double *value)
{
    *value = NAN;
    if (*at == '<')
        return strchr(at, '>');
    char *end = (char *)hr_number_read(at, separator, TRUE, value);
    /* With a decimal comma and -x, the value takes two fields. What follows it has no digit. */
    return end && *end == ',' && g_ascii_isdigit(end[1])
               ? (char *)hr_number_read(at, '\0', TRUE, value)
               : end;
}

/* Commas between a raw event's slashes are part of it, and so is a unit in brackets after it. */
static void end_event(char *event, char separator)
{
    char *end = event;
    for (gboolean raw = FALSE;
         *end && *end != ' ' && *end != '"' && (*end != separator || (raw && *end == ',')); end++)
        raw ^= *end == '/';
    char *bracket =
        end[0] == ' ' && end[1] == '[' && g_ascii_isalpha(end[2]) ? strchr(end, ']') : NULL;
    *(bracket ? bracket + 1 : end) = '\0';
}

static gboolean read_fields(char *text, Line *line)
{
    char *at = text;
    while (*at == ' ' || *at == '\t' || *at == '"')
        at++;
    char *point = skip_digits(at);
    if (point == at || (*point != '.' && *point != ',') || !g_ascii_isdigit(point[1]))
        return FALSE;
    char *after = skip_digits(point + 1);
    char separator = after[*after == '"'];
    if (!separator || is_word(separator) || separator == '.')
        return FALSE;
    *after = '\0';
    hr_number_read(at, '\0', FALSE, &line->time);
    separator = separator == ' ' ? '\t' : separator;

    at = next_field(after + 1);
    line->scope = "";
    if (*at == 'C' || *at == 'S' || *at == 'N') {
        line->scope = at;
        while (g_ascii_isalnum(*at) || *at == '-')
            at++;
        if (!*at)
            return FALSE;
        *at = '\0';
        at = next_field(at + 1);
        /* A socket or NUMA node is followed by its number of CPUs. */
        if (*line->scope != 'C')
            at = next_field(skip_digits(at));
    }

    if (!(at = read_value(at, separator, &line->value)))
        return FALSE;
    at = next_field(at);
    line->unit = read_unit(at);
    while (!isnan(line->unit) && g_ascii_isalpha(*at))
        at++;
    line->unit = isnan(line->unit) ? 0 : line->unit;
    line->event = at = next_field(at);
    end_event(at, separator);
    return g_ascii_isalpha(*at);
}

/* perf's JSON is not always valid, as with decimal commas, so only its quotes are relied on. */
static gboolean read_json(char *at, Line *line)
{
    *line = (Line){NAN, NAN, NAN, ""};
    for (char *key; (isnan(line->unit + line->time) || !line->event) && (key = strchr(at, '"'));) {
        if (!(at = strchr(++key, '"')))
            break;
        *at++ = '\0';
        while (*at == ' ' || *at == ':')
            at++;
        char *value = at + (*at == '"'), *quote = *at == '"' ? strchr(value, '"') : NULL;
        if (quote) {
            *quote = '\0';
            at = quote + 1;
        }

        if (g_str_equal(key, "interval"))
            hr_number_read(value, '\0', FALSE, &line->time);
        else if (g_str_equal(key, "counter-value"))
            hr_number_read(value, '\0', FALSE, &line->value);
        else if (quote && g_str_equal(key, "unit"))
            line->unit = fmax(read_unit(value), 0);
        else if (quote && g_str_equal(key, "event"))
            line->event = value;
        else if (quote && g_strv_contains((const char *[]){"cpu", "socket", "node", "die", "core",
                                                           "cluster", "cache", NULL},
                                          key))
            line->scope = value;
    }
    line->unit = fmax(line->unit, 0);
    return line->event && !isnan(line->time);
}

static gboolean read_line(char *text, Line *line)
{
    return *text == '{' ? read_json(text, line) : read_fields(text, line);
}

/* perf writes times with nine decimals. A spreadsheet drops the last zeros. */
static gboolean has_perfs_time(const char *text)
{
    const char *point = strpbrk(text, ".,");
    return *text == '{' || (point && skip_digits(point + 1) - point > 7);
}

static gboolean recognise(const char *head)
{
    g_autofree char *copy = g_strdup(head);
    char *rest = copy;
    Line line;
    for (char *text; (text = strsep(&rest, "\r\n"));)
        if (has_perfs_time(text) && read_line(text, &line))
            return TRUE;
    return strstr(head, "Performance counter stats for") || strstr(head, "\"counter-value\"");
}

static void event_free(gpointer data)
{
    g_clear_pointer(&((Event *)data)->columns.entries, g_hash_table_unref);
    g_free(data);
}

static Event *find_event(Reader *reader, const char *name)
{
    gpointer *known = index_find(&reader->names, name);
    if (*known)
        return *known;
    if (reader->events->len == MAX_EVENTS)
        hr_fail(hr_log_error(reader->rates->log), HR_ERROR_LIMIT,
                _("%s has more than the limit of %d events."), reader->rates->log->path,
                MAX_EVENTS);

    Event *event = *known = g_new0(Event, 1);
    if (hr_perf_event_find(name, reader->rules, &event->kind))
        event->columns = index_new();
    g_ptr_array_add(reader->events, event);
    return event;
}

static HrRateColumn *add_column(Reader *reader, const Event *event, const Line *line)
{
    g_autofree char *name = g_strconcat(line->scope, *line->scope ? " " : "", line->event, NULL);
    HrRateColumn column = {name, .measure = event->kind.measure, .rank = event->kind.rank};
    guint64 place = g_ascii_strtoull(line->scope + strcspn(line->scope, G_CSET_DIGITS), NULL, 10);
    column.measure.socket =
        event->kind.socket >= 0 ? (guint)event->kind.socket : MIN(place, G_MAXUINT);
    if (!*line->scope && event->kind.socket < 0)
        column.measure.extent = HR_EXTENT_NODE;
    column.measure.bytes_per_count = 1;

    HrRateColumn *added = hr_rates_add_column(reader->rates, column);
    if (event->kind.ambiguous)
        g_ptr_array_add(reader->ambiguous, added);
    return added;
}

static void put_line(Reader *reader, Event *event, const Line *line)
{
    HrRates *rates = reader->rates;
    if (line->time != rates->time)
        reader->open = hr_rates_step(rates, line->time, 0);
    if (!event->columns.entries || !reader->open)
        return;

    gpointer *known = index_find(&event->columns, line->scope);
    HrRateColumn *column = *known = *known ? *known : add_column(reader, event, line);
    reader->n_lines++;
    if (column->n == rates->steps.n)
        reader->doubled = column->name;
    /* A count is whole, so a fraction has a unit that is not known here. */
    if (line->unit == 0 && line->value > floor(line->value))
        hr_rates_skip(rates, TRUE);
    else
        hr_rates_put(rates, column,
                     line->value *
                         (line->unit > 0 ? line->unit : event->kind.measure.bytes_per_count));
}

/* Settles what only all the events together tell. */
static void interpret(const Reader *reader)
{
    HrRates *rates = reader->rates;
    HrNotices *notices = rates->input->notices;
    gboolean split = FALSE, one_unit = TRUE;
    guint unit = G_MAXUINT;
    for (guint i = 0; i < reader->events->len; i++) {
        const Event *event = reader->events->pdata[i];
        const HrMeasure *measure = &event->kind.measure;
        if (!event->columns.entries)
            continue;
        split |= measure->direction != HR_DIRECTION_BOTH;
        one_unit &=
            measure->extent == HR_EXTENT_CHANNEL && (unit == G_MAXUINT || unit == measure->channel);
        unit = measure->channel;
        if (g_strcmp0(measure->family, "icx") == 0)
            rates->family = measure->family;
        if (g_strcmp0(measure->family, "intel_client") == 0)
            rates->input->counters->sockets = 1;
    }
    for (guint i = 0; rates->family && i < reader->ambiguous->len; i++)
        ((HrRateColumn *)reader->ambiguous->pdata[i])->measure.direction = HR_DIRECTION_READ;

    if (reader->ambiguous->len > 0 && !rates->family && !split)
        hr_notices_add(notices, "ambiguous-event",
                       _("Event 0x04 with umask 0x0f is taken as reads and writes together. On Ice "
                         "Lake it is only the reads, and bandwidth is then too low."));
    if (one_unit)
        hr_notices_add(notices, "some-channels",
                       _("The events name only one memory channel. If a socket has more, "
                         "bandwidth, latency and stress are too low."));
    guint64 due = (guint64)rates->columns->len * rates->steps.n;
    if (reader->n_lines < due)
        hr_notices_add(notices, "lost-lines",
                       ngettext("%llu line about memory is missing from its interval, which is a "
                                "gap for that counter.",
                                "%llu lines about memory are missing from their intervals, which "
                                "are gaps for those counters.",
                                due - reader->n_lines),
                       (unsigned long long)(due - reader->n_lines));
    if (reader->doubled)
        hr_notices_add(notices, "duplicated-counters",
                       _("%s has several lines in an interval, of which the first is used."),
                       reader->doubled);
}

static void parse(HrRates *rates)
{
    g_autoptr(HrRules) rules = hr_rules_load(hr_log_error(rates->log));
    g_autoptr(GPtrArray) events = g_ptr_array_new_with_free_func(event_free);
    g_autoptr(GPtrArray) ambiguous = g_ptr_array_new();
    Reader reader = {rates, rules, index_new(), events, ambiguous};
    rates->renumber = TRUE;

    Line line;
    for (char *text; (text = hr_log_next(rates->log));) {
        /* The program's own lines can start with numbers too, but not with one so exact. */
        gboolean exact = has_perfs_time(text);
        Event *event = read_line(text, &line) ? find_event(&reader, line.event) : NULL;
        if (event && (exact || event->columns.entries))
            put_line(&reader, event, &line);
        else
            hr_rates_skip(rates, FALSE);
    }
    interpret(&reader);
    g_hash_table_unref(reader.names.entries);
}

const HrCounterFormat hr_perf_stat_format = {
    recognise, parse,
    N_("On a Xeon, record with “perf stat -a --per-socket -I 100 -x, -o memory.csv -e "
       "uncore_imc/cas_count_read/,uncore_imc/cas_count_write/ ./program”. On AMD’s Zen 4 and 5, "
       "the events are umc_cas_cmd.rd,umc_cas_cmd.wr.")};
