/* The parts of a measurement that need no quiet machine. Topologies and samples are synthetic. */
#include "collect/grid.h"
#include "collect/kernels.h"
#include "import/open.h"
#include "platform/choice.h"
#include "support/support.h"
#include "support/toy.h"

#define MIB ((gsize)1 << 20)

static void test_chain_visits_every_line(void)
{
    const guint lines = 1000;
    g_autofree char *buffer = g_malloc((gsize)lines * HR_CACHE_LINE);
    hr_chase_link(buffer, (gsize)lines * HR_CACHE_LINE);
    guint hops = 1, neighbours = 0;
    for (char *at = hr_chase(buffer, 1); at != buffer && hops <= lines; hops++) {
        char *next = hr_chase(at, 1);
        neighbours += labs(next - at) == HR_CACHE_LINE;
        at = next;
    }
    g_assert_cmpuint(hops, ==, lines);
    g_assert_cmpuint(neighbours, <, lines / 50);
}

static void test_stream_stores_what_it_says(void)
{
    const gsize lines = 1000, size = lines * HR_CACHE_LINE;
    char *buffer = memset(aligned_alloc(HR_CACHE_LINE, size), 0, size);
    HrSweep sweep = {buffer, size};
    hr_sweep_run(&sweep, 3, 16, 100);
    for (gsize line = 0; line < lines; line++)
        g_assert_cmpint(buffer[line * HR_CACHE_LINE] != 0, ==, line >= 500 && line < 548);
    g_assert_cmpuint(sweep.load_at, ==, (gsize)3 * 48 * HR_CACHE_LINE);

    hr_sweep_run(&sweep, 100, 7, 0);
    g_assert_cmpuint(MAX(sweep.load_at, sweep.store_at), <=, size / 2);
    free(buffer);
}

/* Two sockets of two halves. A half has four cores of two CPUs, and an even node of DDR with an odd
 * one of HBM. Sizes are in bytes, since the versions of hwloc disagree on units. */
static HrHost *two_sockets(void)
{
    g_setenv("HWLOC_SYNTHETIC",
             "pack:2 l3:2(size=134217728) [numa(memory=34359738368)] [numa(memory=17179869184)] "
             "core:4 pu:2",
             TRUE);
    HrHost *host = hr_host_new(NULL);
    g_unsetenv("HWLOC_SYNTHETIC");
    host->memory_limit = 65536 * MIB;
    return host;
}

/* The seats as "CPU:NODES", or the error's message. */
static void assert_seats(const HrHost *host, int socket, const char *list, guint most,
                         const char *expected)
{
    hwloc_bitmap_t nodes = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(nodes, list ? list : "0");
    g_autoptr(GError) error = NULL;
    g_autoptr(HrSeating) seating = hr_seating_new(host, socket, list ? nodes : NULL, most, &error);
    hwloc_bitmap_free(nodes);
    if (!seating) {
        assert_contains(error->message, expected);
        return;
    }
    g_autoptr(GString) text = g_string_new(seating->remote  ? "remote"
                                           : seating->usual ? "usual"
                                                            : "other");
    for (guint i = 0; i < seating->seats->len; i++) {
        const HrSeat *seat = &g_array_index(seating->seats, HrSeat, i);
        g_autofree char *own = NULL;
        hwloc_bitmap_list_asprintf(&own, seat->nodes);
        g_string_append_printf(text, " %d:%s", hwloc_bitmap_first(seat->cpu), own);
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_seats(void)
{
    g_autoptr(HrHost) host = two_sockets();
    g_assert_cmpuint(host->n_sockets, ==, 2);
    g_assert_cmpuint(host->cores, ==, 8);
    g_assert_cmpint(hr_host_socket_of(host, 16), ==, 1);
    g_assert_cmpint(hr_host_socket_of(host, 32), ==, -1);

    assert_seats(host, -1, NULL, 99, "usual 0:0 2:0 4:0 6:0 8:2 10:2 12:2 14:2");
    assert_seats(host, -1, NULL, 2, "usual 0:0 8:2");
    assert_seats(host, -1, "5,7", 2, "other 16:5 24:7");
    assert_seats(host, 0, "4,6", 2, "remote 0:4,6 8:4,6");
    assert_seats(host, 2, NULL, 2, "no socket 2");
    assert_seats(host, -1, "8", 2, "only these memory nodes: 0-7");

    hwloc_bitmap_list_sscanf(host->cpus, "0-1,17,19-20");
    assert_seats(host, -1, NULL, 99, "usual 17:4 19:4 20:4");
    assert_seats(host, 0, NULL, 99, "this job has 1 of socket 0");
}

static gsize total_size(HrHost *host, gsize limit)
{
    host->memory_limit = limit;
    g_autoptr(HrSeating) seating = hr_seating_new(host, -1, NULL, 99, NULL);
    gsize total = 0;
    for (guint i = 0; seating && i < seating->seats->len; i++)
        total += g_array_index(seating->seats, HrSeat, i).size;
    return total;
}

/* One cache serves the chain, and two serve each of the two sweeps. */
static void test_buffers_fit_the_limit(void)
{
    g_autoptr(HrHost) host = two_sockets();
    assert_near((double)total_size(host, 65536 * MIB) / MIB, 8 * 5 * 128 - 4, 4.5);
    g_assert_cmpuint(total_size(host, 6000 * MIB), <=, 3000 * MIB);
    g_assert_cmpuint(total_size(host, 6000 * MIB), >=, MIB * 4 * 5 * 128);
    g_assert_cmpuint(total_size(host, 5000 * MIB), ==, 0);
}

/* Curves of 10 GB/s a point, at 100 ns until `top` at the last. One sample in three is far off. */
static HrPlatform *grid_of(double top, double counted_factor, double counted_base)
{
    g_autofree HrGrid *grid = g_new0(HrGrid, 1);
    for (guint mix = 0; mix < HR_GRID_MIXES; mix++) {
        for (guint load = 0; load < HR_GRID_LOADS; load++) {
            double gb_s = 1 + 10 * load, reads = 100 - 10.0 * mix;
            HrCrewSample sample = {load + 1 < HR_GRID_LOADS ? 100 : top,
                                   3,
                                   {gb_s, reads},
                                   {counted_base + counted_factor * gb_s, reads - 2}};
            grid->points[mix][load] = (HrGridPoint){{sample, sample, sample}, 3};
            grid->points[mix][load].samples[load % 3].latency = 900;
        }
    }
    return hr_grid_platform(grid);
}

static void test_medians_and_knee(void)
{
    g_autoptr(HrPlatform) flat = grid_of(110, NAN, 0), steep = grid_of(250, NAN, 0);
    g_assert_cmpuint(flat->n_curves, ==, HR_GRID_MIXES);
    g_assert_cmpfloat(flat->curves[0].read_percent, ==, 50);
    g_assert_cmpfloat(hr_platform_unloaded_latency(flat), ==, 100);
    g_assert_cmpfloat(hr_platform_peak(flat), ==, 161);
    g_assert_cmpfloat(flat->clock_ghz, ==, 3);
    g_assert_cmpuint(flat->measurement.samples, ==, 3);
    g_assert_false(flat->measurement.knee || flat->measurement.controllers || flat->notices->len);
    g_assert_true(steep->measurement.knee);
}

static void test_controllers_count_if_they_follow_the_load(void)
{
    g_autoptr(HrPlatform) good = grid_of(110, 1.1, 0), stuck = grid_of(110, 0, 150);
    g_assert_true(good->measurement.controllers);
    g_assert_cmpfloat(hr_platform_peak(good), ==, 177.1);
    g_assert_cmpfloat(good->curves[0].read_percent, ==, 48);

    g_assert_false(stuck->measurement.controllers);
    g_assert_cmpfloat(hr_platform_peak(stuck), ==, 161);
    g_assert_nonnull(hr_notices_find(stuck->notices, "controllers-disagree"));
}

static void keep(const char *id, HrMeasurement how)
{
    g_autoptr(HrPlatform) platform = toy_platform();
    platform->measurement = how;
    platform->measurement.processor = g_strdup(how.processor);
    platform->measurement.date = g_strdup(how.date);
    platform->measurement.memory_nodes = g_strdup("0");
    g_assert_true(hr_library_store(id, platform, FALSE, NULL));
}

static HrPlan *plan_for(const char *processor)
{
    g_autofree char *path = test_write_trace(
        "toy",
        TOY_HEADER "2:2:2:1:1:0:46000000:0:46000001:0\n2:2:2:1:1:6400:46000000:9:46000001:9\n",
        toy_labels, NULL);
    HrPlan *plan = hr_plan_new(&(HrRequest){path, .manner = HR_OPEN_ASKING}, NULL, NULL);
    plan->recording->input->processor = g_strdup(processor);
    hr_plan_changed(plan);
    return plan;
}

static void test_a_measured_platform_is_picked(void)
{
    keep("a-old", (HrMeasurement){"Toy", "2027-01-01", .cores = 8, .samples = 9});
    keep("b-new", (HrMeasurement){"Toy", "2027-01-02", .cores = 8, .samples = 9});
    keep("c-quick", (HrMeasurement){"Toy", "2027-01-03", .cores = 8, .samples = 1});
    keep("d-few", (HrMeasurement){"Toy", "2027-01-03", .cores = 2, .samples = 9});
    keep("e-remote", (HrMeasurement){"Toy", "2027-01-03", .cores = 9, .remote = TRUE});
    keep("f-busy", (HrMeasurement){"Other", "2027-01-03", .cores = 8, .disturbed = TRUE});

    g_autoptr(HrPlan) same = plan_for("Toy"), other = plan_for("Other"), unnamed = plan_for(NULL);
    g_assert_cmpstr(same->platforms[HR_MEMORY_DDR]->id, ==, "b-new");
    g_assert_true(hr_plan_is_settled(same));
    g_assert_null(other->platforms[HR_MEMORY_DDR]);
    g_assert_null(unnamed->platforms[HR_MEMORY_DDR]);

    hr_plan_choose(other, HR_MEMORY_DDR, same->platforms[HR_MEMORY_DDR]);
    assert_contains(hr_notices_find(hr_plan_run(other, NULL)->mapping->notices, "platform-misfit"),
                    "measured on “Toy”, but the program ran on “Other”");
}

static void test_disturbed_curves_are_not_picked_by_their_counters(void)
{
    g_autoptr(GPtrArray) library = hr_library_built_in();
    g_ptr_array_set_size(library, 1);
    HrPlatform *platform = library->pdata[0], *certain = NULL;
    HrSocketFacts facts = {platform->memory, platform->families[0], platform->cores};
    platform->measurement.processor = g_strdup("Toy");
    for (int disturbed = 0; disturbed < 2; disturbed++) {
        platform->measurement.disturbed = disturbed;
        g_ptr_array_unref(hr_platforms_narrow(library, facts, &certain));
        g_assert_true(certain == (disturbed ? NULL : platform));
    }
}

TEST_CASES
{
    g_test_add_func("/measure/chain", test_chain_visits_every_line);
    g_test_add_func("/measure/stream", test_stream_stores_what_it_says);
    g_test_add_func("/measure/seats", test_seats);
    g_test_add_func("/measure/buffers", test_buffers_fit_the_limit);
    g_test_add_func("/measure/medians", test_medians_and_knee);
    g_test_add_func("/measure/controllers", test_controllers_count_if_they_follow_the_load);
    g_test_add_func("/measure/not-picked", test_disturbed_curves_are_not_picked_by_their_counters);
    g_test_add_func("/measure/picked", test_a_measured_platform_is_picked);
}
