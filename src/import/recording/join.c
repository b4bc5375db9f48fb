#include "import/recording/join.h"

#include "import/paraver/trace.h"
#include "import/recording/recorded.h"
#include "import/text/each-line.h"
#include "platform/mapping-file.h"

#include <unistd.h>

#define RAW_CLOCK_TYPE 40000050
/* Above the event types, which are the ids of the trace's own counters. */
#define FIRST_ID (G_MAXUINT32 - 2 * HR_MAX_COUNTERS)

static gboolean check_pair(const HrInput *trace, const HrRecorded *recorded, GError **error)
{
    g_autoptr(HrMapping) own = hr_mapping_new(trace->counters, NULL, error);
    const char *reason = g_hash_table_lookup(recorded->lacks, "no-counters");
    if (own && hr_mapping_has_memory(own))
        return hr_fail(error, HR_ERROR_USAGE,
                       _("%s has memory counters of its own, so it needs no --counters."),
                       trace->path);
    return own && (recorded->input.counters->names->len > 0 ||
                   hr_fail(error, HR_ERROR_MISSING, _("%s has no memory counters. %s"),
                           recorded->input.path, reason ? reason : ""));
}

gpointer hr_join_parse(const char *path, GError **error)
{
    if (access(path, R_OK) != 0)
        hr_fail_errno(error, path);
    else if (!hr_recorded_importer.probe(path))
        hr_fail(error, HR_ERROR_USAGE, _("%s is not a folder that “headroom-cli record” wrote."),
                path);
    else
        return g_strdup(path);
    return NULL;
}

gboolean hr_join_offer(HrInput *trace, const char *path, HrProgress *progress, GError **error)
{
    if (!hr_trace_of(trace))
        return hr_fail(error, HR_ERROR_USAGE,
                       _("--counters goes with an Extrae trace, and %s is not one."), trace->path);
    HrInput *recorded = trace->counters_from = hr_recorded_describe(path, progress, error);
    if (!recorded || !check_pair(trace, (const HrRecorded *)recorded, error))
        return FALSE;

    HrOffer *offer = trace->counters;
    for (guint i = 0; i < recorded->counters->names->len; i++) {
        const HrCounterName *counter = &g_array_index(recorded->counters->names, HrCounterName, i);
        hr_offer_state(offer, counter->name, counter->stated);
        g_array_index(offer->names, HrCounterName, offer->names->len - 1).id = FIRST_ID + i;
    }
    offer->sockets = recorded->counters->sockets;
    offer->cores = recorded->counters->cores;
    trace->processor = g_steal_pointer(&recorded->processor);
    trace->topology = g_steal_pointer(&recorded->topology);
    hr_notices_extend(trace->notices, recorded->notices);

    guint64 size = trace->size;
    hr_input_add_files(trace, recorded->files);
    trace->size = size;
    return TRUE;
}

/* One instant on a node's clock and in the trace. */
typedef struct {
    guint64 clock, time;
} Tie;

typedef struct {
    const HrTrace *trace;
    Tie *ties; /* by node */
    guint n_untied;
} Search;

static gboolean find_tie(char *line, gpointer data)
{
    Search *search = data;
    const HrTrace *trace = search->trace;
    enum {
        KIND,
        CPU,
        APP,
        TASK,
        THREAD,
        TIME,
        TYPE,
        VALUE,
        N_FIELDS
    };
    guint64 fields[N_FIELDS] = {0};
    if (*line != '2' || !strstr(line, ":" G_STRINGIFY(RAW_CLOCK_TYPE) ":"))
        return TRUE;
    for (guint i = 0; hr_take_number(&line, &fields[i]); i = i == VALUE ? TYPE : i + 1) {
        line += *line == ':';
        if (i != VALUE || fields[TYPE] != RAW_CLOCK_TYPE || fields[VALUE] == 0 ||
            fields[APP] - 1 >= trace->input.n_programs ||
            fields[TASK] - 1 >= trace->apps[fields[APP] - 1].n_tasks ||
            fields[TIME] > G_MAXINT64 / 4 / trace->tick)
            continue;
        guint rank = trace->apps[fields[APP] - 1].first_task + fields[TASK] - 1;
        Tie *tie = &search->ties[trace->input.ranks[rank].node];
        if (!tie->clock) {
            *tie = (Tie){fields[VALUE], fields[TIME] * trace->tick};
            search->n_untied--;
        }
    }
    return search->n_untied > 0;
}

/* From each node's name, and from that name without its domain, to its number plus one. */
static GHashTable *number_nodes(const HrInput *recorded)
{
    GHashTable *numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < recorded->n_nodes; i++) {
        const char *name = recorded->node_names[i];
        for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
            g_hash_table_insert(numbers, g_strndup(name, dot - name), GUINT_TO_POINTER(i + 1));
    }
    for (guint i = 0; i < recorded->n_nodes; i++)
        g_hash_table_insert(numbers, g_strdup(recorded->node_names[i]), GUINT_TO_POINTER(i + 1));
    return numbers;
}

/* A name may come with its domain or without. One node on each side needs no name. */
static int recorded_node(const HrInput *trace, guint node, GHashTable *numbers)
{
    const HrInput *recorded = trace->counters_from;
    if (trace->n_nodes == 1 && recorded->n_nodes == 1)
        return 0;
    g_autofree char *name = g_strndup(trace->node_names[node], HR_MAX_NODE_NAME);
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
    for (char *dot; !found && (dot = strrchr(name, '.'));) {
        *dot = '\0';
        found = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
        found = found && g_str_equal(recorded->node_names[found - 1], name) ? found : 0;
    }
    return (int)found - 1;
}

static gboolean join_node(HrRecording *recording, guint node, guint from, Tie tie,
                          HrProgress *progress, GError **error)
{
    const HrInput *trace = recording->input, *recorded = trace->counters_from;
    if (!tie.clock)
        return hr_fail(
            error, HR_ERROR_MISSING,
            _("%s does not say what the clock of %s read (event type %d), so it cannot be "
              "joined to a recording. Use the trace as Extrae wrote it, and cut the result."),
            trace->path, trace->node_names[node], RAW_CLOCK_TYPE);
    HrReadingsTarget target = {node, (gint64)(tie.time - tie.clock), recording->end, FIRST_ID};
    HrSpan span;
    return hr_recorded_read_node((const HrRecorded *)recorded, from, target, recording, &span,
                                 progress, error) &&
           ((span.from <= tie.clock && tie.clock <= span.to) ||
            hr_fail(error, HR_ERROR_INPUT,
                    _("%s and %s are not of one run: on %s, the trace’s clock lies outside the "
                      "recording. If they are, Extrae was built without --enable-posix-clock."),
                    trace->path, recorded->path, trace->node_names[node]));
}

gboolean hr_join_readings(HrRecording *recording, HrProgress *progress, GError **error)
{
    const HrInput *trace = recording->input;
    if (!trace->counters_from)
        return TRUE;
    g_autofree Tie *ties = g_new0(Tie, trace->n_nodes);
    if (!hr_each_line(trace->path, find_tie, &(Search){hr_trace_of(trace), ties, trace->n_nodes},
                      HR_PROGRESS_SILENT(progress), error))
        return FALSE;

    g_autoptr(GHashTable) numbers = number_nodes(trace->counters_from);
    guint n_joined = 0;
    for (guint node = 0; node < trace->n_nodes; node++) {
        int from = recorded_node(trace, node, numbers);
        if (from >= 0 && !join_node(recording, node, from, ties[node], progress, error))
            return FALSE;
        n_joined += from >= 0;
    }
    if (n_joined == 0)
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s ran on %s, and %s has none of its nodes. Keep the trace’s .row file, "
                         "which names them."),
                       trace->path, trace->node_names[0], trace->counters_from->path);
    if (n_joined < trace->n_nodes)
        hr_notices_add(recording->notices, "unrecorded-nodes",
                       _("The recording has only %u of the trace’s %u nodes."), n_joined,
                       trace->n_nodes);
    hr_readings_finish(recording->readings);
    return TRUE;
}
