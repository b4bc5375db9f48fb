/* The tables that describe a trace and its mapping. */
#include "analysis/memory/memory-area.h"

#include "base/units.h"

#define NODES_NAMED 4

static void add_fact(HrTable *table, const char *key, const char *name, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

static void add_fact(HrTable *table, const char *key, const char *name, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *raw = g_strdup_vprintf(format, args);
    va_end(args);

    g_autofree char *value = g_utf8_make_valid(raw, -1);
    hr_table_append(table, HR_TEXT(key), HR_TEXT(name), HR_TEXT(value));
}

static void add_machine(HrTable *table, const HrRecording *recording)
{
    const HrInput *input = recording->input;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(input->n_nodes, NODES_NAMED); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", input->node_names[i]);
    add_fact(table, "nodes", _("Nodes"), "%u (%s%s)", input->n_nodes, names->str,
             input->n_nodes > NODES_NAMED ? ", …" : "");

    guint ranks = hr_recording_ranks(recording), threads = 0;
    for (guint i = 0; i < input->n_threads; i++)
        threads += !recording->is_reader[input->threads[i].program];
    if (input->n_ranks == 0)
        return;
    add_fact(table, "ranks", _("Ranks"), "%u", ranks);
    add_fact(table, "threads", _("Threads"), "%u", threads);
    if (ranks < input->n_ranks && !input->is_result)
        add_fact(table, "readers", _("Counter readers"), "%u", input->n_ranks - ranks);
}

static void add_memory(HrTable *table, const HrRun *run)
{
    guint used = 0, sockets = 0, channels = 0;
    for (guint i = 0; i < run->mapping->counters->len; i++) {
        const HrCounter *counter = hr_mapping_counter(run->mapping, i);
        if (counter->used && counter->memory != HR_MEMORY_LINK) {
            used++;
            sockets = MAX(sockets, counter->socket + 1);
            guint live = run->mapping->live_channels[counter->memory];
            if (counter->extent == HR_EXTENT_CHANNEL)
                channels = MAX(channels, live ? live : counter->channel + 1);
        }
    }
    if (used == 0 || run->input->is_result)
        add_fact(table, "counters", _("Memory counters"), "%s", _("none"));
    else if (run->mapping->doubt || !hr_mapping_check_sum(run->mapping, NULL))
        add_fact(table, "counters", _("Memory counters"), _("%u (sockets per node: unknown)"),
                 used);
    else if (channels == 0)
        add_fact(table, "counters", _("Memory counters"), _("%u (sockets per node: %u)"), used,
                 MAX(sockets, run->mapping->sockets));
    else
        add_fact(table, "counters", _("Memory counters"),
                 _("%u (sockets per node: %u, channels per socket: %u)"), used, sockets, channels);

    for (guint i = 0; i < HR_CURVED_MEMORIES; i++) {
        g_autofree char *platform =
            run->models[i] ? hr_platform_describe(run->models[i]->platform) : NULL;
        if (platform)
            add_fact(table, "platform", _("Platform"), "%s", platform);
    }
    if (run->classic)
        add_fact(table, "method", _("Method"), "%s", _("classic: the curves’ noise is kept"));
}

HrTable *hr_facts_table(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"key", N_("Key"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"fact", N_("Fact"), NULL, HR_COLUMN_TEXT},
        {"value", N_("Value"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
    };
    const HrInput *input = query->run->input;
    HrTable *table = hr_table_new(_("Trace and machine"), columns, G_N_ELEMENTS(columns));
    g_autofree char *file = g_filename_display_basename(input->path);
    g_autofree char *size = g_format_size(input->size);
    g_autofree char *duration = hr_format_time(query->run->recording->end);
    g_autofree char *offset = hr_format_time(input->cut_offset);

    add_fact(table, "trace", _("Trace"), "%s (%s)", file, size);
    if (input->synthetic)
        add_fact(table, "origin", _("Origin"), "%s", _("synthetic: generated, not measured"));
    else if (input->is_result)
        add_fact(table, "origin", _("Origin"), "%s", _("a result of Headroom or Mess-Paraver"));
    else if (input->date)
        add_fact(table, "date", _("Recorded"), "%s", input->date);
    if (input->cut_source) {
        g_autofree char *source = g_filename_display_basename(input->cut_source);
        add_fact(table, "cut", _("Cut from"), _("%s, at %s"), source, offset);
    }
    add_fact(table, "duration", _("Duration"), "%s", duration);
    add_machine(table, query->run->recording);
    add_memory(table, query->run);
    return table;
}

HrTable *hr_counters_table(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"counter", N_("Counter"), NULL, HR_COLUMN_TEXT},
        {"type", N_("Event type"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
        {"used", N_("Used"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
        {"socket", N_("Socket"), NULL, HR_COLUMN_INTEGER},
        {"memory", N_("Memory"), NULL, HR_COLUMN_TEXT},
        {"channel", N_("Channel"), NULL, HR_COLUMN_INTEGER},
        {"direction", N_("Direction"), NULL, HR_COLUMN_TEXT},
        {"bytes_per_count", N_("Bytes per count"), NULL, HR_COLUMN_REAL, 1},
        {"traffic_gb", N_("Traffic"), "GB", HR_COLUMN_REAL, 3},
        {"left_out", N_("Left out"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL | HR_COLUMN_PROSE},
    };
    const HrMapping *mapping = query->run->mapping;
    HrTable *table = hr_table_new(_("Counter mapping"), columns, G_N_ELEMENTS(columns));
    if (mapping->counters->len == 0) {
        g_autoptr(GError) lack = NULL;
        hr_recording_lacks_traffic(query->run->recording, mapping, NULL, &lack);
        hr_notices_add(table->notices, "no-memory", "%s", lack->message);
    }
    for (guint i = 0; i < mapping->counters->len; i++) {
        const HrCounter *counter = hr_mapping_counter(mapping, i);
        gboolean used = counter->used;
        double bytes = used ? counter->bytes_per_count : NAN;
        hr_table_append(
            table, HR_TEXT(counter->name), HR_INTEGER(counter->id), HR_INTEGER(used),
            hr_integer_if(used && counter->extent != HR_EXTENT_NODE, counter->socket),
            HR_TEXT(used ? hr_memory_kind_name(counter->memory) : NULL),
            hr_integer_if(used && counter->extent == HR_EXTENT_CHANNEL, counter->channel),
            HR_TEXT(used ? hr_direction_name(counter->direction) : NULL), HR_REAL(bytes),
            HR_REAL(hr_readings_total(query->run->recording->readings, counter->id) * bytes / 1e9),
            HR_TEXT(used ? NULL : counter->reason));
        if (!used)
            table->columns[table->n_columns - 1].flags = HR_COLUMN_PROSE;
    }
    return table;
}
