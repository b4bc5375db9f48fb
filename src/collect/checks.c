#include "collect/checks.h"

#include "collect/allocations.h"
#include "collect/controllers.h"
#include "collect/kernels.h"
#include "collect/sampler.h"

#include <unistd.h>

/* The stream's buffer is this many times the caches, so that nearly all of it comes from memory. */
#define CACHE_MULTIPLE 8
#define LEAST_BUFFER ((gsize)256 << 20)
#define STREAM_US 400000
/* Prefetching adds a little traffic, and the caches save a little. A wrong size of a count, or a
 * missing half of the channels, is a factor of two. */
#define TOLERANCE 0.25
#define SAMPLE_PERIOD 1000000

/* Takes `text` and the error, of which one is set. */
static gboolean add_row(HrTable *table, const char *key, const char *name, char *text,
                        GError **error)
{
    gboolean works = !*error;
    hr_table_append(table, HR_TEXT(key), HR_TEXT(name), HR_TEXT(works ? _("yes") : _("no")),
                    HR_TEXT(works ? text : (*error)->message));
    g_free(text);
    g_clear_error(error);
    return works;
}

static char *describe_counters(const HrControllers *controllers)
{
    const GArray *counters = controllers->counters;
    gboolean split = !isnan(hr_controllers_bytes(controllers, -1, HR_DIRECTION_READ));
    return g_strdup_printf(
        split ? _("Reads and writes, from counters such as %s (%u in all).")
              : _("Reads and writes as one sum, from counters such as %s (%u in all)."),
        g_array_index(counters, HrController, 0).name, counters->len);
}

static gsize buffer_size(const HrHost *host)
{
    gsize caches = 0;
    hwloc_obj_t part = hwloc_get_pu_obj_by_os_index(host->topology, hwloc_bitmap_first(host->cpus));
    for (; part; part = part->parent)
        caches += hwloc_obj_type_is_dcache(part->type) ? part->attr->cache.size : 0;
    return MAX(CACHE_MULTIPLE * caches, LEAST_BUFFER);
}

/* The GB/s that the controllers count while this thread sleeps or, with `stream`, reads. */
static double count_while(HrControllers *controllers, HrSweep *stream, double *known)
{
    const guint blocks = 1024;
    double bytes = 0;
    hr_controllers_read(controllers);
    gint64 start = g_get_monotonic_time();
    if (!stream)
        g_usleep(STREAM_US);
    for (; stream && g_get_monotonic_time() < start + STREAM_US;
         bytes += (double)blocks * HR_SWEEP_BLOCK * HR_CACHE_LINE)
        hr_sweep_run(stream, blocks, 0, 0);
    hr_controllers_read(controllers);
    double nanoseconds = 1000.0 * (double)(g_get_monotonic_time() - start);
    *known = bytes / nanoseconds;
    return hr_controllers_bytes(controllers, -1, HR_DIRECTION_BOTH) / nanoseconds;
}

static char *check_stream(const HrHost *host, HrControllers *controllers, GError **error)
{
    gsize size = buffer_size(host);
    /* Loads use the first half of a stream's buffer, so only that is touched. */
    g_autofree char *buffer =
        size < host->memory_limit / 2 ? aligned_alloc(HR_CACHE_LINE, 2 * size) : NULL;
    if (!buffer) {
        hr_fail(error, HR_ERROR_LIMIT, _("There is too little free memory to check."));
        return NULL;
    }
    memset(buffer, 1, size);
    double known = 0, none = 0, before = count_while(controllers, NULL, &none);
    double loaded = count_while(controllers, &(HrSweep){buffer, 2 * size}, &known);
    double after = count_while(controllers, NULL, &none), added = loaded - (before + after) / 2;

    g_autofree char *text =
        g_strdup_printf(_("A stream of %.1f GB/s moved the counters from %.1f to %.1f GB/s."),
                        known, (before + after) / 2, loaded);
    if (fabs(after - before) > TOLERANCE * known)
        hr_fail(error, HR_ERROR_SYSTEM, "%s %s", text,
                _("Other programs’ traffic varied too much to tell. Try again on an idle node."));
    else if (fabs(added - known) > TOLERANCE * known)
        hr_fail(error, HR_ERROR_SYSTEM, "%s %s", text,
                _("That does not agree, so do not trust recorded bandwidth. The counter rule may "
                  "not fit this processor, or the firmware may hide some channels."));
    return g_steal_pointer(&text);
}

/* Has perf sample this process for a moment, and read the result. */
static gboolean try_sampling(HrSampling sampling, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("headroom-XXXXXX", error);
    if (!folder)
        return FALSE;
    g_autofree char *stem = g_build_filename(folder, "doctor", NULL);
    g_autofree char *raw = hr_samples_path(stem, sampling, FALSE);
    g_autofree char *text = hr_samples_path(stem, sampling, TRUE);
    HrSampler *sampler = hr_sampler_start(sampling, getpid(), SAMPLE_PERIOD, stem, error);
    gboolean works = sampler && hr_sampler_stop(sampler, error) &&
                     hr_samples_write_text(stem, sampling, text, error);
    unlink(raw);
    unlink(text);
    rmdir(folder);
    return works;
}

static void check_samples(HrTable *table)
{
    GError *error = NULL;
    gboolean samples = try_sampling(HR_SAMPLE_CODE, &error);
    add_row(table, "code", _("Samples of the code"), g_strdup(_("By perf, on the CPU clock.")),
            &error);

    g_autofree char *translator = g_find_program_in_path("addr2line");
    if (!translator)
        hr_fail(&error, HR_ERROR_MISSING,
                _("addr2line is not installed. Ask the administrator for the package binutils."));
    add_row(table, "lines", _("Source lines"), g_strdup(_("For code that was compiled with -g.")),
            &error);

    if (!try_sampling(HR_SAMPLE_ACCESSES, &error) && samples)
        g_prefix_error(&error, "%s ",
                       _("They need PEBS, IBS or SPE, which virtual machines seldom have. IBS also "
                         "needs perf_event_paranoid at 0, and SPE the driver arm_spe_pmu."));
    if (!add_row(table, "accesses", _("Samples of loads and stores"), g_strdup(_("By perf mem.")),
                 &error)) {
        try_sampling(HR_SAMPLE_FAULTS, &error);
        add_row(table, "faults", _("Samples of page faults"),
                g_strdup(_("--addresses takes these instead.")), &error);
    }
    add_row(table, "allocations", _("Allocations"), hr_allocations_library(&error), &error);
}

HrTable *hr_checks_run(GError **error)
{
    static const HrColumn columns[] = {
        {"key", N_("Key"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"part", N_("Part"), NULL, HR_COLUMN_TEXT},
        {"works", N_("Works"), NULL, HR_COLUMN_TEXT},
        {"detail", N_("Detail"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
    };
    g_autoptr(HrHost) host = hr_host_new(error);
    if (!host)
        return NULL;
    HrTable *table =
        hr_table_new(_("What this machine can record"), columns, G_N_ELEMENTS(columns));
    GError *cause = NULL;
    g_autoptr(HrControllers) controllers = hr_controllers_open(host, &cause);
    if (add_row(table, "counters", _("Memory counters"),
                controllers ? describe_counters(controllers) : NULL, &cause))
        add_row(table, "stream", _("A known stream"), check_stream(host, controllers, &cause),
                &cause);
    check_samples(table);
    return table;
}
