/* Makes platforms, checks their curves, and describes them. */
#include "platform/platform.h"

/* Far beyond any memory system; they keep later arithmetic finite. */
#define MAX_BANDWIDTH 1e6
#define MIN_LATENCY 1e-3
#define MAX_LATENCY 1e9

static const char *const memory_names[] = {"DDR", "HBM", "Link"};

HrPlatform *hr_platform_new(void)
{
    HrPlatform *platform = g_atomic_rc_box_new0(HrPlatform);
    platform->families = g_new0(char *, 1);
    platform->files = g_new0(char *, 1);
    platform->notices = hr_notices_new();
    return platform;
}

HrPlatform *hr_platform_ref(HrPlatform *platform)
{
    return g_atomic_rc_box_acquire(platform);
}

static void platform_clear(gpointer data)
{
    HrPlatform *platform = data;
    for (guint i = 0; i < platform->n_curves; i++)
        g_free(platform->curves[i].points);
    g_free(platform->curves);
    g_free(platform->id);
    g_free(platform->name);
    g_free(platform->credit);
    g_free(platform->core.source);
    g_free(platform->measurement.processor);
    g_free(platform->measurement.date);
    g_free(platform->measurement.memory_nodes);
    g_free(platform->spec);
    g_free(platform->cpu_model);
    g_free(platform->memory_system);
    g_strfreev(platform->families);
    g_strfreev(platform->files);
    g_ptr_array_unref(platform->notices);
}

void hr_platform_unref(HrPlatform *platform)
{
    g_atomic_rc_box_release_full(platform, platform_clear);
}

const char *hr_memory_kind_name(HrMemoryKind kind)
{
    return memory_names[kind];
}

gboolean hr_memory_kind_parse(const char *name, HrMemoryKind *kind)
{
    for (guint i = 0; i < G_N_ELEMENTS(memory_names); i++) {
        if (g_ascii_strcasecmp(name, memory_names[i]) == 0) {
            *kind = i;
            return TRUE;
        }
    }
    return FALSE;
}

static int compare_points(gconstpointer a, gconstpointer b)
{
    const HrPoint *left = a, *right = b;
    if (left->bandwidth != right->bandwidth)
        return left->bandwidth < right->bandwidth ? -1 : 1;
    return (left->latency > right->latency) - (left->latency < right->latency);
}

/* Sorts the points too. */
static gboolean check_points(double read_percent, GArray *points, GError **error)
{
    if (points->len > HR_MAX_CURVE_POINTS)
        return hr_fail(error, HR_ERROR_LIMIT,
                       _("The curve for %g%% reads has more than the limit of %d points."),
                       read_percent, HR_MAX_CURVE_POINTS);
    if (points->len < 2)
        return hr_fail(error, HR_ERROR_INPUT,
                       _("The curve for %g%% reads needs at least two points."), read_percent);

    const HrPoint *point = (const HrPoint *)points->data;
    for (guint i = 0; i < points->len; i++)
        if (!(fabs(point[i].bandwidth) <= MAX_BANDWIDTH && point[i].latency >= MIN_LATENCY &&
              point[i].latency <= MAX_LATENCY))
            return hr_fail(error, HR_ERROR_INPUT,
                           _("The curve for %g%% reads has an impossible point: %g ns at %g GB/s."),
                           read_percent, point[i].latency, point[i].bandwidth);

    g_array_sort(points, compare_points);
    if (point[points->len - 1].bandwidth <= MAX(point[0].bandwidth, 0))
        return hr_fail(error, HR_ERROR_INPUT,
                       _("The bandwidth of the curve for %g%% reads never rises."), read_percent);
    return TRUE;
}

gboolean hr_platform_add_curve(HrPlatform *platform, double read_percent, GArray *points,
                               GError **error)
{
    g_autoptr(GArray) owned = points;
    if (!(read_percent >= 0 && read_percent <= 100))
        return hr_fail(error, HR_ERROR_INPUT, _("%g is not a read percentage from 0 to 100."),
                       read_percent);
    if (platform->n_curves == HR_MAX_CURVES)
        return hr_fail(error, HR_ERROR_LIMIT, _("There are more than the limit of %d curves."),
                       HR_MAX_CURVES);
    if (!check_points(read_percent, owned, error))
        return FALSE;

    guint place = 0;
    while (place < platform->n_curves && platform->curves[place].read_percent < read_percent)
        place++;
    if (place < platform->n_curves && platform->curves[place].read_percent == read_percent)
        return hr_fail(error, HR_ERROR_INPUT, _("There are two curves for %g%% reads."),
                       read_percent);

    platform->curves = g_renew(HrCurve, platform->curves, platform->n_curves + 1);
    HrCurve *curve = &platform->curves[place];
    memmove(curve + 1, curve, (platform->n_curves++ - place) * sizeof *curve);
    *curve = (HrCurve){.read_percent = read_percent, .n_points = owned->len};
    curve->points = g_array_steal(owned, NULL);
    return TRUE;
}

static void replace_text(char **field, const char *text)
{
    g_free(*field);
    *field = g_strdup(text);
}

void hr_platform_inherit(HrPlatform *platform, const HrPlatform *like)
{
    if (!platform->measurement.processor) {
        platform->memory = like->memory;
        platform->any_memory = like->any_memory;
        platform->cores = like->cores;
    }
    g_strfreev(platform->families);
    platform->families = g_strdupv(like->families);
    platform->channels = like->channels;
    g_free(platform->core.source);
    platform->core = like->core;
    platform->core.source = g_strdup(like->core.source);
    replace_text(&platform->cpu_model, like->cpu_model);
    replace_text(&platform->memory_system, like->memory_system);
}

void hr_platform_add_file(HrPlatform *platform, const char *path)
{
    guint count = g_strv_length(platform->files);
    platform->files = g_renew(char *, platform->files, count + 2);
    platform->files[count] = g_canonicalize_filename(path, NULL);
    platform->files[count + 1] = NULL;
}

double hr_platform_unloaded_latency(const HrPlatform *platform)
{
    return platform->curves[platform->n_curves - 1].points[0].latency;
}

double hr_platform_peak(const HrPlatform *platform)
{
    double peak = 0;
    for (guint i = 0; i < platform->n_curves; i++) {
        const HrCurve *curve = &platform->curves[i];
        peak = MAX(peak, curve->points[curve->n_points - 1].bandwidth);
    }
    return peak;
}

char *hr_platform_describe(const HrPlatform *platform)
{
    if (!platform->credit)
        return g_strdup_printf(platform->measured ? _("%s (measured)") : _("%s (modelled)"),
                               platform->name);
    return g_strdup_printf(platform->measured ? _("%s (measured by %s)")
                                              : _("%s (modelled on measurements by %s)"),
                           platform->name, platform->credit);
}
