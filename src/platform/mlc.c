#include "platform/mlc.h"

#include "base/text-file.h"
#include "platform/fields.h"

#define BANNER "Memory Latency Checker"
#define LOADED "Measuring Loaded Latencies"
#define SPACE " \t\302\240" /* a web page has no-break spaces */
#define MB_PER_GB 1000

/* Another socket's memory takes 1.38 to 1.9 times as long as a socket's own on Xeons. The other
 * half of a socket that is split in two takes about 1.1 times. */
#define OTHER_SOCKET 1.3
/* No memory answers sooner, so such a run had buffers that fit a cache. */
#define FASTEST_MEMORY_NS 30
/* MLC's longest delay leaves a few percent of the peak. */
#define LIGHT_LOAD 0.15

typedef enum {
    ELSEWHERE,
    IN_MATRIX, /* of idle latencies, with a row for each node that has cores */
    IN_LOADED,
} Section;

typedef struct {
    const char *name;
    guint line;
    Section section;
    double read_percent; /* of this run; NAN for a traffic type that is not known */
    gboolean restricted; /* some run chose its own cores or nodes */
    guint n_nodes;
    double own_ns, other_ns; /* from the first node to itself and to the second */
    GArray *curves, *points;
} Reader;

gboolean hr_mlc_is(const char *text)
{
    return strstr(text, BANNER) || strstr(text, LOADED);
}

/* The share of reads that the controllers see with -Wn, from MLC's manual. */
static double reads_of_type(guint type)
{
    static const struct {
        guint type, reads, writes;
    } types[] = {{2, 2, 1},  {3, 3, 1},  {5, 1, 1},  {6, 0, 1},  {7, 2, 1},  {8, 1, 1}, {9, 3, 1},
                 {10, 2, 1}, {11, 3, 1}, {12, 4, 1}, {21, 1, 0}, {23, 3, 1}, {27, 2, 1}};
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        if (types[i].type == type)
            return round(100.0 * types[i].reads / (types[i].reads + types[i].writes));
    return NAN;
}

static void read_parameters(Reader *reader, GStrv words)
{
    reader->read_percent = 100;
    for (GStrv word = words; *word; word++) {
        if (g_str_has_prefix(*word, "-W"))
            reader->read_percent = reads_of_type(g_ascii_strtoull(*word + 2, NULL, 10));
        /* -o reads each thread's traffic from a file. */
        if (g_str_has_prefix(*word, "-o"))
            reader->read_percent = NAN;
        reader->restricted |= (*word)[0] == '-' && (*word)[1] && strchr("jkm", (*word)[1]);
    }
}

static void read_matrix_row(Reader *reader, GStrv words)
{
    if (reader->n_nodes++ == 0 && words[1] && words[2]) {
        hr_parse_number(words[1], &reader->own_ns);
        hr_parse_number(words[2], &reader->other_ns);
    }
}

static gboolean read_point(Reader *reader, GStrv words, const char *line, GError **error)
{
    HrPoint point;
    if (g_strv_length(words) != 3 || !hr_parse_number(words[1], &point.latency) ||
        !hr_parse_number(words[2], &point.bandwidth))
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s:%u: Expected a delay, a latency and a bandwidth, but found “%.60s”."),
                       reader->name, reader->line, line);
    if (point.latency < FASTEST_MEMORY_NS)
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s:%u: %g ns is not a latency of memory. Run MLC without -T, and with "
                         "buffers that are larger than the caches."),
                       reader->name, reader->line, point.latency);
    if (isnan(reader->read_percent))
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s:%u: This run’s share of writes is not known. Run MLC with -R, or with "
                         "one of -W2 to -W12."),
                       reader->name, reader->line);
    if (!reader->points) {
        reader->points = hr_points_new();
        g_array_append_vals(reader->curves, &(HrRawCurve){reader->read_percent, reader->points}, 1);
    }
    point.bandwidth /= MB_PER_GB;
    g_array_append_val(reader->points, point);
    return TRUE;
}

static gboolean read_line(Reader *reader, const char *line, GError **error)
{
    g_auto(GStrv) words = hr_split_words(line, SPACE);
    gboolean is_row = words[0] && !words[0][strspn(words[0], G_CSET_DIGITS)];
    if (is_row && reader->section == IN_LOADED)
        return read_point(reader, words, line, error);

    if (is_row && reader->section == IN_MATRIX) {
        read_matrix_row(reader, words);
    } else if (strstr(line, "Command line parameters") || strstr(line, BANNER)) {
        read_parameters(reader, words);
        reader->section = ELSEWHERE;
    } else if (strstr(line, "Measuring ")) {
        gboolean matrix = strstr(line, "idle latencies") && reader->n_nodes == 0;
        reader->section = matrix ? IN_MATRIX : strstr(line, LOADED) ? IN_LOADED : ELSEWHERE;
        reader->points = NULL;
    } else if (reader->section == IN_LOADED && strstr(line, "Read-only traffic")) {
        reader->read_percent = 100;
    }
    return TRUE;
}

/* 0 where the text does not tell: more nodes can be sockets or parts of sockets. */
static guint count_sockets(const Reader *reader)
{
    if (reader->restricted || reader->n_nodes > 2)
        return 0;
    return reader->n_nodes < 2 || reader->other_ns > OTHER_SOCKET * reader->own_ns ? reader->n_nodes
                                                                                   : 0;
}

static gboolean share_out(const HrRawCurve *curve, guint sockets, const char *name, GError **error)
{
    double low = INFINITY, high = 0;
    for (guint i = 0; i < curve->points->len; i++) {
        double bandwidth = g_array_index(curve->points, HrPoint, i).bandwidth /= sockets;
        low = MIN(low, bandwidth);
        high = MAX(high, bandwidth);
    }
    return low <= LIGHT_LOAD * high ||
           hr_fail(error, HR_ERROR_INPUT,
                   _("%s has no point at a light load for %g%% reads. It is cut short, or MLC was "
                     "given delays of its own."),
                   name, curve->read_percent);
}

gboolean hr_curves_from_mlc(GArray *curves, const char *text, const char *name, guint sockets,
                            HrPlatform *platform, GError **error)
{
    Reader reader = {name, .read_percent = NAN, .curves = curves};
    g_autofree char *copy = g_strdup(text);
    char *cursor = copy;
    for (char *line; (line = hr_text_next_line(&cursor));) {
        reader.line++;
        if (!read_line(&reader, line, error))
            return FALSE;
    }
    if (curves->len == 0)
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s holds no loaded latencies. Run MLC without options, or with "
                         "--loaded_latency."),
                       name);

    guint shares = sockets ? sockets : count_sockets(&reader);
    if (shares == 0)
        return hr_fail(error, HR_ERROR_CHOICE,
                       _("MLC adds up the bandwidth of all sockets, and %s does not tell how many "
                         "it loaded. Import it with the number of sockets (--sockets)."),
                       name);
    for (guint i = 0; i < curves->len; i++)
        if (!share_out(&g_array_index(curves, HrRawCurve, i), shares, name, error))
            return FALSE;

    if (!sockets && shares > 1)
        hr_notices_add(platform->notices, "mlc-sockets",
                       _("The %u memory nodes of %s are taken to be sockets, and its bandwidth is "
                         "divided among them. If they are not, import it with --sockets."),
                       shares, platform->name);
    if (curves->len == 1)
        hr_notices_add(platform->notices, "mlc-one-curve",
                       _("%s has one curve, which is used for every share of writes. For more, add "
                         "the output of “mlc --loaded_latency” with -W3, -W2 and -W5 to the file."),
                       platform->name);
    return TRUE;
}
