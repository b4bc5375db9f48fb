/* Reads the heads of a recording's files: its nodes, their processor, topology and counters. */
#include "import/recording/recorded.h"

#include "base/order.h"
#include "collect/folder.h"
#include "import/text/each-line.h"
#include "platform/fields.h"

#define MAX_CPU G_MAXUINT16
/* Of the lines before a part's readings. The most counters that it may have take a tenth of it. */
#define MAX_HEAD_MIB 4

typedef struct {
    HrRecorded *recorded;
    HrProgress *progress;
    GPtrArray *nodes;    /* their names */
    GHashTable *numbers; /* from those to their places */
    GHashTable *ids;     /* a counter's name to its id */
    GHashTable *kinds;   /* each processor with its sockets' CPUs, as text */
    GPtrArray *sockets;  /* the CPUs of each, as the first node lists them */
    GPtrArray *bound;    /* those of each part */
} Survey;

typedef struct {
    Survey *survey;
    HrPart part;
    guint64 line, size, version;
    gboolean malformed;
    char *node, *cpus;
    GString *kind;
} Head;

/* Reads "SOCKET MEMORY CHANNEL DIRECTION BYTES FAMILY EVENT". */
static gboolean take_counter(Head *head, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", 7);
    if (g_strv_length(words) < 7)
        return FALSE;
    gboolean whole = g_str_equal(words[2], "all");
    guint64 socket = 0, channel = 0;
    HrMeasure measure = {g_ascii_strtod(words[4], NULL),
                         .extent = whole ? HR_EXTENT_SOCKET : HR_EXTENT_CHANNEL,
                         .family = g_str_equal(words[5], "-") ? NULL : g_intern_string(words[5])};
    if (!g_ascii_string_to_unsigned(words[0], 10, 0, HR_MAX_SOCKETS - 1, &socket, NULL) ||
        !hr_memory_kind_parse(words[1], &measure.memory) ||
        !(whole ||
          g_ascii_string_to_unsigned(words[2], 10, 0, HR_MAX_CHANNELS - 1, &channel, NULL)) ||
        !hr_direction_parse(words[3], &measure.direction) ||
        !(measure.bytes_per_count >= 1 && measure.bytes_per_count <= HR_MAX_COUNT_BYTES))
        return FALSE;
    measure.socket = socket;
    measure.channel = channel;

    HrOffer *offer = head->survey->recorded->input.counters;
    char *name = g_strdup_printf("%ssocket=%s,channel=%s", words[6], words[0], words[2]);
    gpointer id = NULL;
    if (!g_hash_table_lookup_extended(head->survey->ids, name, NULL, &id))
        id = GUINT_TO_POINTER(hr_offer_state(offer, name, measure));
    g_hash_table_insert(head->survey->ids, name, id);
    g_array_append_vals(head->part.counters, &(guint32){GPOINTER_TO_UINT(id)}, 1);
    return TRUE;
}

/* The first node that has them gives the processor and the sockets. */
static gboolean take_machine(Head *head, const char *key, char *value)
{
    HrInput *input = &head->survey->recorded->input;
    guint64 cores = 0;
    g_string_append_printf(head->kind, "%s\n", value);
    if (g_hash_table_size(head->survey->kinds) > 0)
        return TRUE;
    if (g_str_equal(key, "socket"))
        g_ptr_array_add(head->survey->sockets, g_strdup(value));
    else if (g_str_equal(key, "processor") && !input->processor)
        input->processor = g_strdup(value);
    else if (hr_take_number(&value, &cores))
        input->counters->cores = MIN(cores, MAX_CPU);
    return TRUE;
}

/* A later Headroom may add keys without raising the version. */
static gboolean take_fact(Head *head, const char *key, char *value)
{
    HrPart *part = &head->part;
    if (g_str_equal(key, "node") && !head->node)
        head->node = g_utf8_make_valid(value, MIN(strlen(value), HR_MAX_NODE_NAME));
    else if (g_str_equal(key, "cpus") && !head->cpus)
        head->cpus = g_strdup(value);
    else if (g_str_has_prefix(key, "no-"))
        g_hash_table_insert(head->survey->recorded->lacks, g_strdup(key), g_strdup(value));
    else if (g_str_equal(key, "rank"))
        return hr_take_number(&value, &part->rank);
    else if (g_str_equal(key, "period"))
        return hr_take_number(&value, &part->period);
    else if (g_str_equal(key, "start"))
        return hr_take_number(&value, &part->start) && hr_take_number(&value, &part->date);
    else if (g_str_equal(key, "counter"))
        return take_counter(head, value);
    else if (g_strv_contains((const char *[]){"processor", "cores", "socket", NULL}, key))
        return take_machine(head, key, value);
    return TRUE;
}

static gboolean is_within_limits(const Head *head)
{
    const HrOffer *offer = head->survey->recorded->input.counters;
    return head->size <= MAX_HEAD_MIB << 20 && head->survey->sockets->len <= HR_MAX_SOCKETS &&
           MAX(offer->names->len, head->part.counters->len) <= HR_MAX_COUNTERS;
}

static gboolean take_line(char *raw, gpointer data)
{
    Head *head = data;
    g_autofree char *line = g_utf8_make_valid(raw, -1);
    char *value = line + strcspn(line, " ");
    if (*value)
        *value++ = '\0';
    if (head->line++ == 0)
        return g_str_has_suffix(line, HR_RECORDING_MAGIC) &&
               hr_take_number(&value, &head->version) && head->version == HR_RECORDING_VERSION;
    if (hr_take_number(&raw, &head->part.first_reading))
        return FALSE;
    head->size += strlen(line) + strlen(value) + 1;
    head->malformed = !take_fact(head, line, value);
    return !head->malformed && is_within_limits(head);
}

static void part_clear(gpointer data)
{
    HrPart *part = data;
    g_free(part->path);
    g_free(part->stem);
    g_clear_pointer(&part->counters, g_array_unref);
}

static void head_clear(Head *head)
{
    part_clear(&head->part);
    g_free(head->node);
    g_free(head->cpus);
    g_string_free(head->kind, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Head, head_clear)

static gboolean add_part(Survey *survey, const char *path, GError **error)
{
    g_auto(Head) head = {survey,
                         {g_strdup(path), g_strndup(path, strlen(path) - strlen(HR_PART_SUFFIX)),
                          .counters = g_array_new(FALSE, FALSE, sizeof(guint32))},
                         .kind = g_string_new(NULL)};
    if (!hr_each_line(path, take_line, &head, survey->progress, error))
        return FALSE;
    if (!is_within_limits(&head))
        return hr_fail(error, HR_ERROR_LIMIT,
                       _("%s is past the limit of %d counters, %d sockets or %d MiB before its "
                         "readings."),
                       path, HR_MAX_COUNTERS, HR_MAX_SOCKETS, MAX_HEAD_MIB);
    if (head.version > HR_RECORDING_VERSION)
        return hr_fail(error, HR_ERROR_INPUT, _("%s is from a newer Headroom. Upgrade to open it."),
                       path);
    if (head.malformed || (head.line > 0 && head.version == 0))
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s: line %llu is not what “headroom-cli record” writes."), path,
                       (unsigned long long)head.line);
    if (!head.node || !head.part.start) {
        hr_notices_add(survey->recorded->input.notices, "truncated",
                       _("%s stops before its program started, and is left out."), path);
        return TRUE;
    }

    if (head.kind->len > 0)
        g_hash_table_add(survey->kinds, g_strdup(head.kind->str));
    gpointer node = NULL;
    if (!g_hash_table_lookup_extended(survey->numbers, head.node, NULL, &node)) {
        node = GUINT_TO_POINTER(survey->nodes->len);
        g_hash_table_insert(survey->numbers, head.node, node);
        g_ptr_array_add(survey->nodes, g_steal_pointer(&head.node));
    }
    head.part.node = GPOINTER_TO_UINT(node);
    g_ptr_array_add(survey->bound, g_steal_pointer(&head.cpus));
    g_array_append_val(survey->recorded->parts, head.part);
    head.part = (HrPart){0};
    return TRUE;
}

/* Reads the next range of a list such as "0-3,8". */
static gboolean take_range(char **list, guint64 *first, guint64 *last)
{
    if (!*list || !hr_take_number(list, first))
        return FALSE;
    *last = *first;
    if (**list == '-' && (++*list, !hr_take_number(list, last)))
        return FALSE;
    *list += **list == ',';
    return *last <= MAX_CPU;
}

static HrTopology *topology_of(const GPtrArray *sockets)
{
    HrTopology *topology = hr_topology_new();
    for (guint i = 0, n = 0; i < sockets->len; i++) {
        g_autoptr(GArray) cpus = g_array_new(FALSE, FALSE, sizeof(guint));
        char *list = sockets->pdata[i];
        for (guint64 cpu, last; n <= MAX_CPU && take_range(&list, &cpu, &last);)
            for (; cpu <= last; cpu++, n++)
                g_array_append_vals(cpus, &(guint){cpu}, 1);
        hr_topology_add_socket(topology, cpus);
    }
    return topology;
}

static int cpu_of_one_socket(const HrTopology *topology, char *list)
{
    int first = -1;
    for (guint64 cpu, last, n = 0; n <= MAX_CPU && take_range(&list, &cpu, &last);) {
        for (first = first < 0 ? (int)cpu : first; cpu <= last; cpu++, n++)
            if (hr_topology_socket(topology, cpu) != hr_topology_socket(topology, first))
                return -1;
    }
    return first;
}

static void settle_machine(const Survey *survey)
{
    HrInput *input = &survey->recorded->input;
    if (g_hash_table_size(survey->kinds) > 1) {
        hr_notices_add(input->notices, "unlike-nodes",
                       _("The nodes of %s have different processors, but share one platform here. "
                         "Look at one kind at a time, with --nodes and its own --platform."),
                       input->name);
        g_clear_pointer(&input->processor, g_free);
        input->counters->cores = 0;
    } else if (survey->sockets->len > 0) {
        input->topology = topology_of(survey->sockets);
        input->counters->sockets = input->topology->n_sockets;
    }
    for (guint i = 0; i < survey->bound->len; i++)
        g_array_index(survey->recorded->parts, HrPart, i).cpu =
            input->topology ? cpu_of_one_socket(input->topology, survey->bound->pdata[i]) : -1;
}

/* The run starts with its first process. Only the time of day ties one node to another. */
static void settle_times(HrRecorded *recorded)
{
    HrPart *parts = (HrPart *)(gpointer)recorded->parts->data;
    g_autofree const HrPart **first = g_new0(const HrPart *, recorded->input.n_nodes);
    guint64 date = G_MAXUINT64;
    for (const HrPart *part = parts; part < parts + recorded->parts->len; part++) {
        if (!first[part->node] || part->start < first[part->node]->start)
            first[part->node] = part;
        date = MIN(date, part->date);
    }
    for (HrPart *part = parts; part < parts + recorded->parts->len; part++)
        part->shift = (gint64)(first[part->node]->date - date - first[part->node]->start);
    g_autoptr(GDateTime) day = g_date_time_new_from_unix_local((gint64)(date / (guint64)HR_SECOND));
    recorded->input.date = g_date_time_format(day, "%d/%m/%Y at %H:%M");
}

static int compare_turns(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE((*(HrPart *const *)a)->first_reading, (*(HrPart *const *)b)->first_reading);
}

static void group_parts(HrRecorded *recorded)
{
    for (guint i = 0; i < recorded->parts->len; i++) {
        const HrPart *part = hr_recorded_part(recorded, i);
        if (part->node == recorded->by_node->len)
            g_ptr_array_add(recorded->by_node, g_ptr_array_new());
        g_ptr_array_add(recorded->by_node->pdata[part->node], (gpointer)part);
    }
    for (guint node = 0; node < recorded->by_node->len; node++)
        g_ptr_array_sort(recorded->by_node->pdata[node], compare_turns);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static gboolean add_parts(Survey *survey, GError **error)
{
    HrInput *input = &survey->recorded->input;
    g_auto(GStrv) names = hr_folder_names(input->path, error);
    if (!names)
        return FALSE;
    qsort(names, g_strv_length(names), sizeof *names, compare_names);
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(g_free);
    for (GStrv name = names; *name; name++) {
        g_autofree char *path = g_build_filename(input->path, *name, NULL);
        if (g_str_has_prefix(*name, "rank-"))
            g_ptr_array_add(own, g_strdup(path));
        if (**name != '.' && g_str_has_suffix(*name, HR_PART_SUFFIX) &&
            !add_part(survey, path, error))
            return FALSE;
    }
    g_ptr_array_add(own, NULL);
    hr_input_add_files(input, (GStrv)own->pdata);
    return survey->nodes->len > 0 ||
           hr_fail(error, HR_ERROR_INPUT,
                   _("%s is an empty recording. The disk was full, or the job ended as it began."),
                   input->path);
}

HrInput *hr_recorded_describe(const char *path, HrProgress *progress, GError **error)
{
    g_autofree char *folder =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
    g_autofree char *whole = realpath(folder, NULL);
    HrRecorded *recorded =
        hr_input_new(&hr_recorded_importer, sizeof *recorded, whole ? whole : folder, 0);
    g_autoptr(HrInput) input = &recorded->input;
    recorded->parts = g_array_new(FALSE, FALSE, sizeof(HrPart));
    g_array_set_clear_func(recorded->parts, part_clear);
    recorded->by_node = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    recorded->lacks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) sockets = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) bound = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    Survey survey = {recorded, HR_PROGRESS_SILENT(progress), nodes, numbers, ids, kinds, sockets,
                     bound};
    if (!add_parts(&survey, error))
        return NULL;
    g_ptr_array_add(nodes, NULL);
    hr_input_set_nodes(input, g_strdupv((GStrv)nodes->pdata));
    settle_machine(&survey);
    settle_times(recorded);
    group_parts(recorded);
    return g_steal_pointer(&input);
}

void hr_recorded_clear(gpointer data)
{
    g_array_unref(((HrRecorded *)data)->parts);
    g_ptr_array_unref(((HrRecorded *)data)->by_node);
    g_hash_table_unref(((HrRecorded *)data)->lacks);
}
