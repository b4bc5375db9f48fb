#include "toy.h"

#include "support.h"

#define LABEL(socket, cpu, channel, direction, mask)                                               \
    "7 46000" #socket #channel #direction " skx_unc_imc" #channel "::UNC_M_CAS_COUNT:" #mask       \
    ":cpu=" #cpu " [DRAM]\n"
#define CHANNEL(socket, cpu, channel)                                                              \
    LABEL(socket, cpu, channel, 0, RD) LABEL(socket, cpu, channel, 1, WR)

const char toy_labels[] =
    "EVENT_TYPE\n" CHANNEL(1, 16, 1) CHANNEL(1, 16, 0) CHANNEL(0, 0, 1) CHANNEL(
        0, 0,
        0) "\nEVENT_TYPE\n9 50000002 MPI Collective Comm\nVALUES\n8 MPI_Barrier\n0 Outside MPI\n";

HrPlatform *toy_platform_with(const char *curves)
{
    HrPlatform *platform = hr_platform_new();
    platform->id = g_strdup("toy");
    platform->name = g_strdup("Toy");
    platform->clock_ghz = 1;

    for (char *at = (char *)curves; *at;) {
        double reads = g_ascii_strtod(at, &at);
        GArray *points = g_array_new(FALSE, FALSE, sizeof(HrPoint));
        while (*at == '=' || *at == ',') {
            HrPoint point = {g_ascii_strtod(at + 1, &at), 0};
            point.latency = g_ascii_strtod(at + 1, &at);
            g_array_append_val(points, point);
        }
        g_assert_true(hr_platform_add_curve(platform, reads, points, NULL));
    }
    return platform;
}

HrPlatform *toy_platform(void)
{
    return toy_platform_with("100=10:100,50:110,100:300 50=10:100,40:130,80:250");
}

HrRun *toy_run(const char *prv, HrPlatform *platform)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *path = test_write_trace("toy", prv, toy_labels, "LEVEL NODE SIZE 1\nn.1\n");
    g_autoptr(HrPlatform) chosen = platform ? hr_platform_ref(platform) : toy_platform();
    HrRun *run = test_open(path, 0, chosen, &error);
    g_assert_no_error(error);
    return run;
}

char *toy_describe(const HrSeries *series)
{
    GString *text = g_string_new(NULL);
    for (gsize i = 0; i < series->n; i++) {
        g_string_append_printf(text, "%s%" G_GUINT64_FORMAT "-%" G_GUINT64_FORMAT ":", i ? " " : "",
                               series->time[i], series->time[i + 1]);
        if (series->flags[i] & HR_INTERVAL_GAP)
            g_string_append(text, "gap");
        else
            g_string_append_printf(text, "%g", series->read[i] + series->write[i]);
    }
    return g_string_free(text, FALSE);
}
