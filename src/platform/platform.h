/* A platform: the bandwidth-latency curves of one socket's memory. Shared by reference, and not
 * changed once handed out. */
#pragma once

#include "base/notices.h"

#define HR_MAX_CURVES 255
#define HR_MAX_CURVE_POINTS 10000
#define HR_MAX_PLATFORM_FILE ((gsize)8 << 20)
#define HR_MIN_CLOCK_GHZ 0.1
#define HR_MAX_CLOCK_GHZ 20.0
#define HR_CLOCK_OPTION(name, help)                                                                \
    {                                                                                              \
        name, "GHZ", help, HR_OPTION_NUMBER, HR_MIN_CLOCK_GHZ, HR_MAX_CLOCK_GHZ                    \
    }

typedef enum {
    HR_MEMORY_DDR,
    HR_MEMORY_HBM,
    HR_MEMORY_LINK, /* traffic sent to other sockets; it has no curves */
} HrMemoryKind;

/* How many kinds, from the first, have curves. */
#define HR_CURVED_MEMORIES 2

typedef struct {
    double bandwidth; /* GB/s */
    double latency;   /* ns */
} HrPoint;

typedef struct {
    double read_percent;
    guint n_points;  /* at least 2 */
    HrPoint *points; /* by rising bandwidth, then latency */
} HrCurve;

/* What the prediction model needs to know of the core; all zero when unknown. */
typedef struct {
    double reorder_buffer, ipc_max, llc_cycles, miss_registers;
    char *source; /* where the figures come from */
} HrCore;

/* How Headroom measured a platform; all zero if it did not. */
typedef struct {
    char *processor;    /* HrHost.processor */
    char *date;         /* ISO 8601, in UTC */
    char *memory_nodes; /* a list, as in "0-3" */
    guint socket;
    guint cores;          /* one timed the memory, and the others made the load */
    guint samples;        /* each point is the median of at least so many */
    gboolean remote;      /* the memory is another socket's */
    gboolean controllers; /* they counted the bytes, and not the threads themselves */
    gboolean huge_pages, knee;
    gboolean disturbed; /* by other work */
} HrMeasurement;

typedef struct {
    char *id;
    char *name; /* "Xeon Gold 5218, 6 × DDR4-2666" */
    HrMemoryKind memory;
    gboolean any_memory; /* its files do not say which memory, so `memory` is only a default */
    gboolean measured;   /* or else modelled */
    char *credit;        /* whose measurements these are or follow, or NULL */
    double clock_ghz;
    GStrv families;        /* the counter families it goes with; empty when unknown */
    guint cores, channels; /* of one socket; 0 when unknown */
    HrCore core;
    HrMeasurement measurement;
    guint n_curves;     /* at least 1 */
    HrCurve *curves;    /* by rising read percentage, each once */
    HrNotices *notices; /* assumptions made in loading it */

    char *spec;  /* what hr_platform_find() finds it by again: its id or an absolute path */
    GStrv files; /* the files it was read from, which no output may replace; never NULL */
    char *cpu_model, *memory_system; /* its keys in a Mess-Paraver config, or NULL */
    double bytes_per_count;          /* a config's cache_line_bytes, or 0 */
} HrPlatform;

HrPlatform *hr_platform_new(void);
HrPlatform *hr_platform_ref(HrPlatform *platform);
void hr_platform_unref(HrPlatform *platform);

/* "DDR", "HBM" or "Link". */
const char *hr_memory_kind_name(HrMemoryKind kind);

/* The reverse, ignoring case. */
gboolean hr_memory_kind_parse(const char *name, HrMemoryKind *kind);

/* Adds a curve while the platform is being loaded, taking over `points` (HrPoint, in any order).
 * Fails on a curve that cannot be one of a memory system, or that is past the limits above. */
gboolean hr_platform_add_curve(HrPlatform *platform, double read_percent, GArray *points,
                               GError **error);

/* Takes over what bare curves lack from a platform of the same machine: the memory kind, counter
 * families, size, core and config keys. What Headroom measured keeps its own memory kind and cores.
 */
void hr_platform_inherit(HrPlatform *platform, const HrPlatform *like);

/* Records a file that the platform was read from. */
void hr_platform_add_file(HrPlatform *platform, const char *path);

/* The first latency of the curve with the most reads, and the highest bandwidth of any curve. */
double hr_platform_unloaded_latency(const HrPlatform *platform);
double hr_platform_peak(const HrPlatform *platform);

/* Its name, whether it is modelled or measured, and the credit: what goes beside its results. */
char *hr_platform_describe(const HrPlatform *platform);

/* Headroom's own platform file, as docs/reference/curves.md describes it. Leaves `id` and `spec` to
 * the caller. `name` is what messages call the text. */
HrPlatform *hr_platform_parse(const char *text, const char *name, GError **error);

/* Every point is written exactly. */
char *hr_platform_to_text(const HrPlatform *platform);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrPlatform, hr_platform_unref)
