/* What describes a sample's records: the header, the .pcf and the .row. */
#include "import/paraver/trace.h"
#include "sample/objects.h"

#define MODULE "wave"

static guint node_cpus(const HrSampleOptions *options)
{
    return options->ranks * options->threads + hr_readers_per_node(options);
}

static void append_application(GString *header, guint nodes, guint per_node, guint threads)
{
    g_string_append_printf(header, "%u(", nodes * per_node);
    for (guint task = 0; task < nodes * per_node; task++)
        g_string_append_printf(header, "%s%u:%u", task ? "," : "", threads, task / per_node + 1);
    g_string_append(header, "),");
}

GString *hr_sample_header(const HrSampleOptions *options, guint64 end)
{
    GString *header = g_string_new(NULL);
    g_string_printf(header, "#Paraver (01/01/2000 at 00:00):%" G_GUINT64_FORMAT "_ns:%u(", end,
                    options->nodes);
    for (guint node = 0; node < options->nodes; node++)
        g_string_append_printf(header, "%s%u", node ? "," : "", node_cpus(options));
    g_string_append(header, "):2:");
    append_application(header, options->nodes, options->ranks, options->threads);
    append_application(header, options->nodes, hr_readers_per_node(options), 1);

    guint n_ranks = options->nodes * options->ranks;
    g_string_append_printf(header, "1\nc:1:1:%u", n_ranks);
    for (guint rank = 0; rank < n_ranks; rank++)
        g_string_append_printf(header, ":%u", rank + 1);
    g_string_append_printf(header,
                           "\n" HR_SYNTHETIC_MARK HR_SAMPLE_PLATFORM
                           ":made by Headroom from seed %" G_GUINT64_FORMAT
                           "; nothing in it was measured\n",
                           options->seed);
    return header;
}

static void append_counter(GString *pcf, const HrSampleOptions *options, guint32 type,
                           const char *name, const char *description)
{
    g_string_append_printf(pcf, options->new_labels ? "7  %u %s [%s]\n" : "7  %u %s ([%s])\n", type,
                           name, description);
}

static void append_socket_counters(GString *pcf, const HrSampleOptions *options, guint socket)
{
    guint cpu = socket * HR_SAMPLE_CORES;
    for (guint i = 0; i < 2 * HR_SAMPLE_CHANNELS; i++) {
        g_autofree char *name = g_strdup_printf("skx_unc_imc%u::UNC_M_CAS_COUNT:%s:cpu=%u", i / 2,
                                                i % 2 ? "WR" : "RD", cpu);
        append_counter(pcf, options, hr_channel_counter_type(socket, i / 2, i % 2), name,
                       i % 2 ? "masks:All DRAM Writes" : "masks:All DRAM Reads (with underfills)");
    }
    for (guint link = 0; options->links && link < HR_SAMPLE_LINKS; link++) {
        g_autofree char *name =
            g_strdup_printf("skx_unc_upi%u::UNC_UPI_TXL_FLITS:ALL_DATA:cpu=%u", link, cpu);
        append_counter(pcf, options, hr_link_counter_type(socket, link), name,
                       "masks:Data flits sent");
    }
}

static void append_counters(GString *pcf, const HrSampleOptions *options)
{
    g_string_append(pcf, "\n\nEVENT_TYPE\n");
    for (guint i = 0; i < (options->stalls ? HR_N_SAMPLE_COUNTERS : HR_COUNT_LOAD_STALLS); i++)
        append_counter(pcf, options, hr_sample_counters[i].type, hr_sample_counters[i].name,
                       hr_sample_counters[i].description);
    for (guint socket = 0; socket < HR_SAMPLE_SOCKETS; socket++)
        append_socket_counters(pcf, options, socket);
    g_string_append(pcf, "7  41999999 Active hardware counter set\n");
}

static void append_functions(GString *pcf, gboolean new_labels, const char *types)
{
    g_string_append_printf(pcf, "\n\nEVENT_TYPE\n%sVALUES\n0   End\n%s", types,
                           new_labels ? "1 ??\n" : "1 Unresolved\n2 _NOT_Found\n");
    for (HrSampleFunction function = 0; function < HR_N_FUNCTIONS; function++) {
        const char *name = hr_sample_function_name(function);
        g_string_append_printf(pcf, "%u ", HR_FIRST_CODE_ID + function);
        if (!new_labels && strlen(name) >= 18)
            g_string_append_printf(pcf, "%.8s..%s [%s]\n", name, name + strlen(name) - 8, name);
        else
            g_string_append_printf(pcf, "%s\n", name);
    }
}

static void append_lines(GString *pcf, gboolean new_labels, const char *types)
{
    g_string_append_printf(pcf, "\n\nEVENT_TYPE\n%sVALUES\n0   End\n%s", types,
                           new_labels ? "1 ??\n" : "1 0 (Unresolved)\n2 0 (_NOT_Found)\n");
    for (HrSampleSite site = 1; site < HR_N_SITES; site++) {
        const char *file = hr_sample_site_file(site);
        guint line = hr_sample_site_line(site);
        g_string_append_printf(pcf, "%u ", HR_FIRST_CODE_ID + site - 1);
        if (new_labels)
            g_string_append_printf(pcf, "%s:%u [%s:%u, " MODULE "] \n", file, line, file, line);
        else
            g_string_append_printf(pcf, "%u (%s, " MODULE ")\n", line, file);
    }
}

static void append_code(GString *pcf, const HrSampleOptions *options)
{
    static const char *const types[][2] = {
        {"0    70000001    Caller at level 1\n0    70000002    Caller at level 2\n"
         "0    70000003    Caller at level 3\n",
         "0    80000001    Caller line at level 1\n0    80000002    Caller line at level 2\n"
         "0    80000003    Caller line at level 3\n"},
        {"0    30000000    Sampled functions\n",
         "0    30000100    Sampled line functions (depth 0)\n"},
        {"0    60000019    User function\n", "0    60000119    User function line\n"},
        {"0    60000018    Executed OpenMP parallel function\n",
         "0    60000118    Executed OpenMP parallel function line and file\n"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(types) - (options->threads == 1); i++) {
        append_functions(pcf, options->new_labels, types[i][0]);
        append_lines(pcf, options->new_labels, types[i][1]);
    }
}

GString *hr_sample_pcf(const HrSampleOptions *options)
{
    GString *pcf = g_string_new(
        "DEFAULT_OPTIONS\n\nLEVEL               THREAD\nUNITS               NANOSEC\n"
        "\n\nDEFAULT_SEMANTIC\n\nTHREAD_FUNC          State As Is\n"
        "\n\nSTATES\n0    Idle\n1    Running\n5    Synchronization\n8    Wait/WaitAll\n"
        "10    Immediate Send\n11    Immediate Receive\n13    Group Communication\n15    Others\n"
        "\n\nEVENT_TYPE\n9   50000001    MPI Point-to-point\nVALUES\n"
        "4   MPI_Irecv\n3   MPI_Isend\n6   MPI_Waitall\n0   Outside MPI\n"
        "\n\nEVENT_TYPE\n9   50000002    MPI Collective Comm\nVALUES\n"
        "10   MPI_Allreduce\n8   MPI_Barrier\n7   MPI_Bcast\n9   MPI_Reduce\n0   Outside MPI\n"
        "\n\nEVENT_TYPE\n9   50000003    MPI Other\nVALUES\n"
        "19   MPI_Comm_rank\n20   MPI_Comm_size\n32   MPI_Finalize\n31   MPI_Init\n"
        "0   Outside MPI\n"
        "\n\nEVENT_TYPE\n1    50100001    Send Size in MPI Global OP\n"
        "1    50100002    Recv Size in MPI Global OP\n1    50100003    Root in MPI Global OP\n"
        "1    50100004    Communicator in MPI Global OP\n"
        "\n\nEVENT_TYPE\n6    40000033    Executing CPU\n"
        "\n\nEVENT_TYPE\n6    40000001    Application\nVALUES\n0      End\n1      Begin\n"
        "\n\nEVENT_TYPE\n9    40000018    Tracing mode:\nVALUES\n1      Detailed\n"
        "2      CPU Bursts\n");
    append_counters(pcf, options);
    append_code(pcf, options);
    if (options->addresses > 0)
        hr_sample_data_labels(pcf, options);
    return pcf;
}

GString *hr_sample_row(const HrSampleOptions *options)
{
    GString *row = g_string_new(NULL);
    guint cpus = options->nodes * node_cpus(options);
    g_string_printf(row, "LEVEL CPU SIZE %u\n", cpus);
    for (guint cpu = 0; cpu < cpus; cpu++)
        g_string_append_printf(row, "%02u.node%02u\n", cpu % node_cpus(options) + 1,
                               cpu / node_cpus(options) + 1);

    g_string_append_printf(row, "\nLEVEL NODE SIZE %u\n", options->nodes);
    for (guint node = 0; node < options->nodes; node++)
        g_string_append_printf(row, "node%02u\n", node + 1);

    g_string_append_printf(row, "\nLEVEL THREAD SIZE %u\n", cpus);
    for (guint i = 0; i < options->nodes * options->ranks * options->threads; i++)
        g_string_append_printf(row, "THREAD 1.%u.%u\n", i / options->threads + 1,
                               i % options->threads + 1);
    for (guint i = 0; i < options->nodes * hr_readers_per_node(options); i++)
        g_string_append_printf(row, "THREAD 2.%u.1\n", i + 1);
    return row;
}
