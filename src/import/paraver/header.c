/* Parses the lines of a .prv before its first record: the header, communicators and comments. */
#include "import/paraver/trace.h"

#include "base/text-file.h"
#include "import/text/chunks.h"

#define SIGNATURE "#Paraver"

typedef struct {
    HrTrace *trace;
    const char *at;
    gboolean too_large;
    GArray *apps, *tasks;
    guint64 n_threads;
} Parser;

static gboolean take(Parser *parser, char expected)
{
    gboolean found = *parser->at == expected;
    parser->at += found;
    return found;
}

static gboolean take_number(Parser *parser, guint64 limit, guint64 *number)
{
    char *end = NULL;
    if (!g_ascii_isdigit(*parser->at))
        return FALSE;
    *number = g_ascii_strtoull(parser->at, &end, 10);
    parser->at = end;
    parser->too_large = *number > limit;
    return !parser->too_large;
}

static gboolean parse_duration(Parser *parser)
{
    HrTrace *trace = parser->trace;
    const char *open = strchr(parser->at, '('), *close = strstr(parser->at, "):");
    if (!open || !close || close < open)
        return FALSE;
    trace->input.date = g_utf8_make_valid(open + 1, close - open - 1);
    parser->at = close + 2;

    /* As in Paraver, any other unit, or none, is microseconds. */
    const char *unit = parser->at + strcspn(parser->at, "_:");
    trace->tick = g_str_has_prefix(unit, "_ns")   ? 1
                  : g_str_has_prefix(unit, "_ms") ? 1000000
                                                  : 1000;
    const char *number = parser->at;
    if (!take_number(parser, G_MAXINT64 / trace->tick, &trace->input.duration))
        return FALSE;
    trace->input.duration *= trace->tick;

    /* Some writers print it as a floating-point number: 1000.000000 or 1e+06. */
    if (*parser->at == '.' || g_ascii_tolower(*parser->at) == 'e') {
        double duration = round(g_ascii_strtod(number, NULL) * trace->tick);
        parser->too_large = duration >= (double)G_MAXINT64;
        if (parser->too_large)
            return FALSE;
        trace->input.duration = duration;
    }
    parser->at += strcspn(parser->at, ":");
    return take(parser, ':');
}

static gboolean parse_resources(Parser *parser)
{
    const char *start = parser->at;
    guint64 nodes = 0;
    if (!take_number(parser, HR_MAX_NODES, &nodes))
        return FALSE;
    if (take(parser, '(')) {
        parser->at += strspn(parser->at, "0123456789,");
        if (!take(parser, ')'))
            return FALSE;
    }
    parser->trace->input.n_nodes = MAX(nodes, 1);
    parser->trace->resources = g_strndup(start, parser->at - start);
    return take(parser, ':');
}

static gboolean parse_task(Parser *parser)
{
    guint64 threads = 0, node = 0;
    if (!take_number(parser, HR_MAX_THREADS - parser->n_threads, &threads) || !take(parser, ':') ||
        !take_number(parser, HR_MAX_NODES, &node))
        return FALSE;

    HrRank task = {parser->apps->len, node > 0 ? node - 1 : 0, parser->n_threads, threads};
    g_array_append_val(parser->tasks, task);
    parser->n_threads += threads;
    parser->trace->input.n_nodes = MAX(parser->trace->input.n_nodes, node);
    return TRUE;
}

static gboolean parse_app(Parser *parser)
{
    guint64 n_tasks = 0;
    HrApp app = {parser->tasks->len};
    if (!take_number(parser, HR_MAX_THREADS - parser->tasks->len, &n_tasks) || n_tasks == 0 ||
        !take(parser, '('))
        return FALSE;
    for (app.n_tasks = 0; app.n_tasks < n_tasks; app.n_tasks++)
        if ((app.n_tasks > 0 && !take(parser, ',')) || !parse_task(parser))
            return FALSE;
    if (!take(parser, ')'))
        return FALSE;

    g_array_append_val(parser->apps, app);

    /* A number that no bracket follows counts communicators; their lines say the same. */
    if (*parser->at == ',') {
        gsize digits = strspn(parser->at + 1, "0123456789");
        if (parser->at[1 + digits] != '(')
            parser->at += 1 + digits;
    }
    return TRUE;
}

static gboolean parse_apps(Parser *parser)
{
    guint64 n_apps = 0;
    if (!take_number(parser, HR_MAX_NODES, &n_apps))
        return FALSE;
    while (parser->apps->len < n_apps)
        if (!(take(parser, ':') || take(parser, ',')) || !parse_app(parser))
            return FALSE;
    return parser->n_threads > 0 && (!*parser->at || g_str_equal(parser->at, ":"));
}

static gboolean parse_header(HrTrace *trace, const char *line, GError **error)
{
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(HrRank));
    Parser parser = {trace, line, FALSE, g_array_new(FALSE, FALSE, sizeof(HrApp)), tasks};
    gboolean valid = parse_duration(&parser) && parse_resources(&parser) && parse_apps(&parser);

    trace->apps = (HrApp *)(gpointer)g_array_free(parser.apps, FALSE);
    if (parser.too_large)
        return hr_fail(error, HR_ERROR_LIMIT,
                       _("%s, line %llu: the header is past the limits of %u threads, %u nodes or "
                         "applications, and 292 years."),
                       trace->input.path, (unsigned long long)trace->body_line, HR_MAX_THREADS,
                       HR_MAX_NODES);
    if (!valid)
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s, line %llu: the Paraver header is malformed at column %zu. Merge or "
                         "copy the trace again."),
                       trace->input.path, (unsigned long long)trace->body_line,
                       (gsize)(parser.at - line) + 1);
    if (MAX(parser.n_threads, trace->input.n_nodes) > MAX(HR_MAX_UNUSED, trace->input.size))
        return hr_fail(error, HR_ERROR_LIMIT,
                       _("%s, line %llu: the header declares more threads or nodes than the file "
                         "has bytes. The limit for such a file is %u. Merge or copy the trace "
                         "again."),
                       trace->input.path, (unsigned long long)trace->body_line, HR_MAX_UNUSED);
    hr_input_set_ranks(&trace->input, g_steal_pointer(&tasks));
    return TRUE;
}

/* c:APP:ID:COUNT:TASK... */
static void parse_communicator(HrTrace *trace, const char *line)
{
    Parser parser = {trace, line + 2};
    guint64 app = 0, id = 0, number = 0;
    if (!take_number(&parser, trace->input.n_programs, &app) || app == 0 || !take(&parser, ':') ||
        !take_number(&parser, G_MAXUINT64, &id) || !take(&parser, ':') ||
        !take_number(&parser, G_MAXUINT64, &number))
        return;

    const HrApp *owner = &trace->apps[app - 1];
    HrCommunicator communicator = {app - 1, id, g_array_new(FALSE, FALSE, sizeof(guint32))};
    while (take(&parser, ':') && take_number(&parser, G_MAXUINT64, &number))
        if (number - 1 < owner->n_tasks)
            g_array_append_vals(communicator.tasks, &(guint32){owner->first_task + number - 1}, 1);
    g_array_append_val(trace->communicators, communicator);
}

/* #DATE:CUTTER:TOOL:"PATH":OFFSET:BEGIN:END, the newest cut first. */
static void parse_comment(HrTrace *trace, const char *line)
{
    const char *open = strchr(line, '"'), *close = strrchr(line, '"');
    if (!trace->input.cut_source && strstr(line, ":CUTTER:") && open && open < close &&
        close[1] == ':') {
        trace->input.cut_source = g_strndup(open + 1, close - open - 1);
        trace->input.cut_offset = g_ascii_strtoull(close + 2, NULL, 10) * trace->tick;
    }
    if (!trace->input.synthetic && g_str_has_prefix(line, HR_SYNTHETIC_MARK)) {
        const char *id = line + strlen(HR_SYNTHETIC_MARK);
        gsize length = strspn(id, G_CSET_a_2_z G_CSET_DIGITS "-");
        trace->input.synthetic = TRUE;
        trace->input.platform_hint = length > 0 ? g_strndup(id, length) : NULL;
    }
}

static gboolean fail_not_a_trace(const HrTrace *trace, GError **error)
{
    return hr_fail(error, HR_ERROR_INPUT,
                   _("%s is not a Paraver trace: it does not start with “#Paraver”. Give the .prv "
                     "file that Extrae’s mpi2prv wrote, or the output of perf stat -I, PCM, "
                     "LIKWID, AMD uProf or mess-profiler as UTF-8 text."),
                   trace->input.path);
}

/* Sets `*is_record` on reaching the first record. */
static gboolean parse_line(HrTrace *trace, const char *line, gboolean *is_record, GError **error)
{
    if (g_str_has_prefix(line, HR_BYTE_ORDER_MARK))
        line += strlen(HR_BYTE_ORDER_MARK);
    if (!*line)
        return TRUE;
    if (!trace->input.date)
        return g_str_has_prefix(line, SIGNATURE) ? parse_header(trace, line, error)
                                                 : fail_not_a_trace(trace, error);

    char kind = g_ascii_tolower(*line);
    *is_record = kind != '#' && !((kind == 'c' || kind == 'i') && line[1] == ':');
    if (*is_record)
        return TRUE;
    if (kind == 'c')
        parse_communicator(trace, line);
    else if (kind == '#')
        parse_comment(trace, line);
    g_ptr_array_add(trace->preamble, g_strdup(line));
    return TRUE;
}

static gboolean read_lines(HrPipeline *pipeline, gpointer data, GError **error)
{
    HrTrace *trace = data;
    g_auto(HrChunk) chunk = {0};
    g_autoptr(HrChunks) chunks = hr_chunks_open(trace->input.path, 0, NULL, error);
    if (!chunks)
        return FALSE;
    trace->compressed = hr_chunks_compressed(chunks);
    trace->body_line = 1;

    while (!chunk.done) {
        if (!hr_chunks_next(chunks, pipeline, &chunk, error))
            return FALSE;
        for (char *line = chunk.text, *end; line < chunk.text + chunk.size; line = end + 1) {
            gboolean is_record = FALSE;
            end = memchr(line, '\n', chunk.text + chunk.size - line);
            *end = '\0';
            if (!parse_line(trace, g_strchomp(line), &is_record, error))
                return FALSE;
            if (is_record)
                return TRUE;
            trace->body_offset += end + 1 - line;
            trace->body_line++;
        }
    }

    const GString *tail = hr_chunks_tail(chunks);
    if (trace->input.date)
        return TRUE;
    if (g_str_has_prefix(tail->str, SIGNATURE))
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s is truncated: it stops inside its header. Merge or copy the trace "
                         "again."),
                       trace->input.path);
    if (tail->len == 0)
        return hr_fail(error, HR_ERROR_INPUT, _("%s is empty. Merge or copy the trace again."),
                       trace->input.path);
    return fail_not_a_trace(trace, error);
}

gboolean hr_header_read(HrTrace *trace, GError **error)
{
    return hr_pipeline_run(1, read_lines, trace, error);
}
