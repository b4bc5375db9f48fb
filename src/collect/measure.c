#include "collect/measure.h"

#include "base/parallel.h"
#include "collect/grid.h"
#include "platform/library.h"

#define WINDOW_NS 20e6
#define QUICK_WINDOW_NS 8e6

#define TIME_LIMIT_US ((gint64)55 * G_USEC_PER_SEC)
/* A machine that gives no undisturbed sample for this long is busy. */
#define PATIENCE_US ((gint64)8 * G_USEC_PER_SEC)
#define FORCED_TRIES 2

/* Of a block's 64 lines. A store reads its line too, so these give 0% to 50% writes in tenths. */
static const guint mixes[HR_GRID_MIXES] = {0, 7, 16, 27, 43, 64};
/* The steps shrink towards the full load, where the knee is. */
static const double loads[HR_GRID_LOADS] = {0,   0.1,  0.2,  0.3,  0.4,  0.5,   0.6,  0.68, 0.75,
                                            0.8, 0.85, 0.89, 0.92, 0.95, 0.975, 0.99, 1};

static gpointer parse_nodes(const char *text, GError **error)
{
    hwloc_bitmap_t nodes = hwloc_bitmap_alloc();
    if (g_regex_match_simple("^\\d{1,4}([-,]\\d{1,4})*$", text, 0, 0) &&
        hwloc_bitmap_list_sscanf(nodes, text) == 0 && hwloc_bitmap_weight(nodes) > 0)
        return nodes;
    hwloc_bitmap_free(nodes);
    hr_fail(error, HR_ERROR_USAGE, _("“%s” is not a list of memory nodes, such as 2 or 8-11."),
            text);
    return NULL;
}

const HrOption hr_measure_options[] = {
    {"id", "ID", N_("The id to save it under; by default, a new one from the processor’s name")},
    {"name", "NAME", N_("The name to show for it")},
    {"replace", NULL, N_("Overwrite a platform of yours that has the same id")},
    {"like", "PLATFORM", N_("Take its counters and core from this platform")},
    {"memory-node", "LIST", N_("The memory nodes to measure; by default, the socket’s usual ones"),
     .parse = parse_nodes, .free = (GDestroyNotify)hwloc_bitmap_free},
    {"memory", "DDR|HBM", N_("Which of a socket’s memories those nodes are"), HR_OPTION_CHOICE},
    {"socket", "N", N_("The socket whose cores measure, from 0"), HR_OPTION_COUNT, 0, G_MAXUINT16},
    {"quick", NULL, N_("Take one short sample of each point, for a rough look")},
    {"force", NULL, N_("Go on when the machine is busy, and mark the curves as disturbed")},
    {NULL},
};

typedef struct {
    HrCrew *crew;
    HrGrid *grid;
    gboolean quick, forced;
    gint64 deadline;
    guint taken, planned, repeated; /* samples */
    HrProgress *progress;
    HrMeasureWatcher watcher;
    gpointer data;
} Tour;

static gboolean fail_busy(const Tour *tour, GError **error)
{
    return hr_fail(error, HR_ERROR_SYSTEM,
                   _("This machine is busy: other work disturbed %u of %u samples, so nothing was "
                     "saved. Measure when it is idle, or in a job that has a node to itself."),
                   tour->repeated, tour->repeated + tour->taken);
}

static gboolean take_sample(Tour *tour, guint mix, guint load, GError **error)
{
    gint64 give_up = MIN(g_get_monotonic_time() + PATIENCE_US, tour->deadline);
    for (guint tries = 1;; tries++) {
        if (!hr_progress_report(tour->progress, (double)tour->taken / tour->planned, error))
            return FALSE;
        if (!tour->forced && g_get_monotonic_time() > give_up)
            return fail_busy(tour, error);
        HrCrewSample sample = hr_crew_sample(tour->crew, mixes[mix], loads[load],
                                             tour->quick ? QUICK_WINDOW_NS : WINDOW_NS);
        if (!sample.disturbed || (tour->forced && tries == FORCED_TRIES)) {
            HrGridPoint *point = &tour->grid->points[mix][load];
            point->samples[point->n++] = sample;
            tour->taken++;
            return TRUE;
        }
        tour->repeated++;
    }
}

/* The full load goes first, since the others are shares of it. */
static gboolean take_pass(Tour *tour, GError **error)
{
    for (guint mix = 0; mix < HR_GRID_MIXES; mix++) {
        for (guint step = 0; step < HR_GRID_LOADS; step++) {
            if (!take_sample(tour, mix, step ? step - 1 : HR_GRID_LOADS - 1, error))
                return FALSE;
            if (tour->watcher)
                tour->watcher(hr_grid_platform(tour->grid), tour->data);
        }
    }
    return TRUE;
}

/* Each pass samples each point once, so that a bad few seconds touch all points alike and cannot
 * look like a knee. Once one pass is whole, other work only costs the later ones. */
static gboolean take_passes(Tour *tour, GError **error)
{
    guint passes = tour->quick ? 1 : HR_GRID_SAMPLES;
    tour->planned = passes * HR_GRID_MIXES * HR_GRID_LOADS;
    for (guint pass = 0; pass < passes; pass++) {
        g_autoptr(GError) problem = NULL;
        if (take_pass(tour, &problem))
            continue;
        if (pass > 0 && problem->domain == HR_ERROR)
            break;
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    return TRUE;
}

static void describe(HrPlatform *platform, const HrHost *host, const HrSeating *seating,
                     const HrOptions *options)
{
    HrMeasurement *how = &platform->measurement;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    how->processor = g_strdup(host->processor);
    how->date = g_date_time_format(now, "%FT%TZ");
    hwloc_bitmap_list_asprintf(&how->memory_nodes, seating->nodes);
    how->socket = seating->socket;
    how->cores = seating->seats->len;
    how->remote = seating->remote;

    platform->cores = host->cores;
    platform->memory = hr_options_number(options, "memory", HR_MEMORY_DDR);
    platform->any_memory = !seating->usual && !hr_options_given(options, "memory");
    platform->name = seating->usual
                         ? g_strdup(host->model)
                         : g_strdup_printf(_("%s, memory node %s"), host->model, how->memory_nodes);
}

HrPlatform *hr_measure(const HrOptions *options, HrMeasureWatcher watcher, gpointer data,
                       HrProgress *progress, GError **error)
{
    gint64 started = g_get_monotonic_time();
    HrImport import = {.id = hr_options_text(options, "id"),
                       .name = hr_options_text(options, "name"),
                       .like = hr_options_text(options, "like"),
                       .replace = hr_options_given(options, "replace")};
    g_autoptr(HrHost) host = hr_library_check(&import, error) ? hr_host_new(error) : NULL;
    g_autoptr(HrSeating) seating =
        host ? hr_seating_new(host, hr_options_number(options, "socket", -1),
                              hr_options_value(options, "memory-node"), hr_jobs(), error)
             : NULL;
    g_autoptr(HrCrew) crew = seating ? hr_crew_new(host, seating, error) : NULL;
    if (!crew)
        return NULL;

    g_autofree HrGrid *grid = g_new0(HrGrid, 1);
    Tour tour = {crew,
                 grid,
                 hr_options_given(options, "quick"),
                 hr_options_given(options, "force"),
                 started + TIME_LIMIT_US,
                 .progress = progress,
                 .watcher = watcher,
                 .data = data};
    hr_progress_stage(progress, _("Measuring the memory"), 1);
    if (!take_passes(&tour, error))
        return NULL;

    g_autoptr(HrPlatform) platform = hr_grid_platform(grid);
    if (platform->n_curves == 0) {
        fail_busy(&tour, error);
        return NULL;
    }
    describe(platform, host, seating, options);
    platform->measurement.huge_pages = hr_crew_has_huge_pages(crew);
    /* A daemon or two disturb a few samples on any machine. */
    if (tour.repeated > tour.taken / 10 && !platform->measurement.disturbed)
        hr_notices_add(platform->notices, "measured-busy",
                       _("Other work disturbed %u of %u samples, which were taken again."),
                       tour.repeated, tour.repeated + tour.taken);
    return hr_library_add(platform, &import, error);
}
