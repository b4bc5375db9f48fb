/* Finds a measurement's files, works out their units, and makes a platform of them. */
#include "platform/curve-files.h"

#include "base/text-file.h"
#include "platform/fields.h"
#include "platform/mlc.h"

#define DEFAULT_CLOCK_GHZ 2.5
#define MB_PER_GB 1000

/* JSON curves do not state their unit. No socket moves 10,000 GB/s, and hardly any peaks below
 * 10,000 MB/s; between the two other figures, the reading is put to the user. */
#define SURELY_GB 2000
#define MOST_GB 10000
#define SURELY_MB 20000

/* An HBM stack's bus is 1024 bits wide, a DDR channel's 64. */
#define HBM_BUS_BITS 512

/* Mess 2 puts its results into a folder of this name, inside the one that it is given. */
#define MESS_MODE "multisequential"

typedef enum {
    UNITS_GB_NS,
    UNITS_MB_CYCLES,
} Units;

/* What to call the curves at a path. Mess and its users give every machine's files and innermost
 * folders the same names, so those are passed over. Mess-Results sorts its machines and their
 * variants into several levels below “Systems”, and all of those are kept. */
static char *telling_name(const char *path)
{
    static const char *const common[] = {"memory_curves.json",
                                         "memory_curves.csv",
                                         "processed",
                                         MESS_MODE,
                                         "measuring",
                                         "local",
                                         NULL};
    g_autofree char *text = g_filename_display_name(path);
    g_auto(GStrv) parts = hr_split_words(text, G_DIR_SEPARATOR_S);
    guint end = g_strv_length(parts);
    while (end > 1 && g_strv_contains(common, parts[end - 1]))
        end--;
    guint first = end > 0 ? end - 1 : 0;
    for (guint i = 1; i < end; i++)
        if (g_str_equal(parts[i - 1], "Systems"))
            first = i;

    GString *name = g_string_new(NULL);
    for (guint i = first; i < end; i++) {
        gboolean repeated = i + 1 < end && g_str_has_prefix(parts[i + 1], parts[i]);
        if (!repeated)
            g_string_append_printf(name, name->len ? " %s" : "%s", parts[i]);
    }
    return g_string_free(name, FALSE);
}

static HrPlatform *new_measured(const char *path, double clock_ghz)
{
    HrPlatform *platform = hr_platform_new();
    platform->name = telling_name(path);
    platform->measured = TRUE;
    platform->any_memory = TRUE;
    platform->clock_ghz = clock_ghz;
    return platform;
}

static char *read_part(HrPlatform *platform, const char *path, GError **error)
{
    hr_platform_add_file(platform, path);
    return hr_text_file_read(path, HR_MAX_PLATFORM_FILE, error);
}

static double highest_bandwidth(const GArray *curves)
{
    double highest = 0;
    for (guint i = 0; i < curves->len; i++) {
        const GArray *points = g_array_index(curves, HrRawCurve, i).points;
        for (guint j = 0; j < points->len; j++)
            highest = MAX(highest, g_array_index(points, HrPoint, j).bandwidth);
    }
    return highest;
}

static Units json_units(HrPlatform *platform, const GArray *curves)
{
    double highest = highest_bandwidth(curves);
    Units units = highest < MOST_GB ? UNITS_GB_NS : UNITS_MB_CYCLES;
    if (highest > SURELY_GB && highest < SURELY_MB)
        hr_notices_add(platform->notices, "curve-units",
                       _("%s does not state its units. It peaks at %.0f, so they are taken to be "
                         "%s."),
                       platform->name, highest,
                       units == UNITS_GB_NS ? _("GB/s and ns") : _("MB/s and cycles"));
    return units;
}

static gboolean settle_clock(HrPlatform *platform, Units units, const char *path, GError **error)
{
    if (platform->clock_ghz > 0)
        return TRUE;
    if (units == UNITS_MB_CYCLES)
        return hr_fail(error, HR_ERROR_CHOICE,
                       _("The latencies in %s are in processor cycles. Give the clock that they "
                         "were measured at, in GHz, with --clock."),
                       path);
    platform->clock_ghz = DEFAULT_CLOCK_GHZ;
    hr_notices_add(platform->notices, "clock-assumed",
                   _("%s does not state the processor’s clock, so the stress score assumes %g GHz. "
                     "Give it with --clock."),
                   platform->name, DEFAULT_CLOCK_GHZ);
    return TRUE;
}

/* Takes out the points that have no latency, and the curves that this leaves no line of, so that
 * one failed measurement does not cost the others. */
static void drop_unmeasured(HrPlatform *platform, GArray *curves)
{
    g_autoptr(GString) left_out = g_string_new(NULL);
    guint n_dropped = 0;
    for (guint i = 0; i < curves->len;) {
        const HrRawCurve *curve = &g_array_index(curves, HrRawCurve, i);
        HrPoint *points = (HrPoint *)curve->points->data;
        guint kept = 0, zeros = 0;
        for (guint j = 0; j < curve->points->len; j++) {
            zeros += points[j].latency == 0;
            if (!isnan(points[j].latency))
                points[kept++] = points[j];
        }
        if (kept < 2 || zeros == kept) {
            g_string_append_printf(left_out, left_out->len ? ", %g%%" : "%g%%",
                                   curve->read_percent);
            g_array_remove_index(curves, i);
        } else {
            n_dropped += curve->points->len - kept;
            g_array_set_size(curve->points, kept);
            i++;
        }
    }

    if (left_out->len > 0)
        hr_notices_add(
            platform->notices, "curves-left-out",
            _("%s has fewer than two latencies for %s reads, so only its other curves are used."),
            platform->name, left_out->str);
    if (n_dropped > 0)
        hr_notices_add(platform->notices, "points-left-out",
                       ngettext("%s has %u point without a latency, which is left out.",
                                "%s has %u points without a latency, which are left out.",
                                n_dropped),
                       platform->name, n_dropped);
}

/* Moves the curves into the platform, in GB/s and ns. */
static gboolean take_curves(HrPlatform *platform, GArray *curves, Units units, const char *path,
                            GError **error)
{
    drop_unmeasured(platform, curves);
    if (curves->len == 0)
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s holds no curves. Each needs at least two points with a latency."),
                       path);
    if (!settle_clock(platform, units, path, error))
        return FALSE;

    for (guint i = 0; i < curves->len; i++) {
        HrRawCurve *curve = &g_array_index(curves, HrRawCurve, i);
        for (guint j = 0; units == UNITS_MB_CYCLES && j < curve->points->len; j++) {
            g_array_index(curve->points, HrPoint, j).bandwidth /= MB_PER_GB;
            g_array_index(curve->points, HrPoint, j).latency /= platform->clock_ghz;
        }
        g_autoptr(GError) problem = NULL;
        if (!hr_platform_add_curve(platform, curve->read_percent, g_steal_pointer(&curve->points),
                                   &problem))
            return hr_fail(error, problem->code, "%s: %s", path, problem->message);
    }
    if (units == UNITS_GB_NS && hr_platform_peak(platform) >= MOST_GB)
        return hr_fail(error, HR_ERROR_INPUT,
                       _("The curves in %s peak at over 10,000 GB/s. Their bandwidth must be in "
                         "GB/s, and their latency in ns."),
                       path);
    if (units == UNITS_MB_CYCLES && hr_platform_peak(platform) < 1)
        return hr_fail(error, HR_ERROR_INPUT,
                       _("The curves in %s peak below 1 GB/s. Their first column must be in MB/s, "
                         "without thousands separators, and their second in cycles."),
                       path);
    return TRUE;
}

/* Takes the clock and the kind of memory from a Mess 2 plotter.txt, which may be NULL. */
static gboolean read_plotter(HrPlatform *platform, const char *path, GError **error)
{
    if (!path)
        return TRUE;
    g_autofree char *text = read_part(platform, path, error);
    if (!text)
        return FALSE;

    char *cursor = text;
    guint number = 0;
    for (char *line; (line = hr_text_next_line(&cursor));) {
        g_auto(GStrv) words = hr_split_words(line, "= \t\"'");
        double value = 0;
        number++;
        if (g_strv_length(words) < 2)
            continue;
        gboolean numeric = hr_parse_number(words[1], &value);
        if (g_ascii_strcasecmp(words[0], "MEMORY_BINDING") == 0 &&
            g_ascii_strcasecmp(words[1], "local") != 0)
            return hr_fail(error, HR_ERROR_INPUT,
                           _("%s:%u: MEMORY_BINDING is “%.60s”, so these curves are not those of a "
                             "socket’s own "
                             "memory. Use a measurement whose cores and memory are on one socket."),
                           path, number, words[1]);
        if (g_ascii_strcasecmp(words[0], "BUS_WIDTH") == 0 && numeric) {
            platform->memory = value >= HBM_BUS_BITS ? HR_MEMORY_HBM : HR_MEMORY_DDR;
            platform->any_memory = FALSE;
        } else if (g_ascii_strcasecmp(words[0], "CPU_FREQ") == 0 && platform->clock_ghz == 0) {
            gboolean unknown = numeric && value == 0;
            if (!unknown && (value < HR_MIN_CLOCK_GHZ || value > HR_MAX_CLOCK_GHZ))
                return hr_fail(error, HR_ERROR_INPUT,
                               _("%s:%u: “%.60s” is not a clock in GHz. Mend it, or give --clock."),
                               path, number, words[1]);
            platform->clock_ghz = value;
        }
    }
    return TRUE;
}

/* The plotter.txt that goes with the curves in a folder, or NULL. */
static char *find_plotter(const char *folder)
{
    const char *name = g_str_has_suffix(folder, "/processed") ? "../plotter.txt" : "plotter.txt";
    g_autofree char *plotter = g_canonicalize_filename(name, folder);
    return g_file_test(plotter, G_FILE_TEST_EXISTS) ? g_steal_pointer(&plotter) : NULL;
}

HrPlatform *hr_curves_read_file(const char *path, const char *text, JsonObject *object,
                                double clock_ghz, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    gboolean from_mess =
        g_str_has_suffix(folder, "/processed") || g_str_has_prefix(name, "memory_curves.");
    g_autofree char *plotter = from_mess ? find_plotter(folder) : NULL;
    g_autoptr(HrPlatform) platform = new_measured(plotter ? folder : path, clock_ghz);
    g_autoptr(GArray) curves = hr_raw_curves_new();
    hr_platform_add_file(platform, path);
    if (!read_plotter(platform, plotter, error))
        return NULL;
    if (!(object ? hr_curves_from_json(curves, object, path, error)
                 : hr_curves_from_csv(curves, text, path, error)))
        return NULL;

    Units units = object && !plotter ? json_units(platform, curves) : UNITS_GB_NS;
    return take_curves(platform, curves, units, path, error) ? g_steal_pointer(&platform) : NULL;
}

HrPlatform *hr_curves_read_mlc(const char *path, const char *text, double clock_ghz, guint sockets,
                               GError **error)
{
    g_autoptr(HrPlatform) platform = new_measured(path, clock_ghz);
    g_autoptr(GArray) curves = hr_raw_curves_new();
    hr_platform_add_file(platform, path);
    return hr_curves_from_mlc(curves, text, path, sockets, platform, error) &&
                   take_curves(platform, curves, UNITS_GB_NS, path, error)
               ? g_steal_pointer(&platform)
               : NULL;
}

/* The N of bwlat_N.txt. */
static gboolean is_columns_file(const char *name, double *read_percent)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (!g_str_has_prefix(lower, "bwlat_") || !g_str_has_suffix(lower, ".txt"))
        return FALSE;
    *strrchr(lower, '.') = '\0';
    return hr_parse_number(strchr(lower, '_') + 1, read_percent);
}

static HrPlatform *read_columns_folder(const char *folder, double clock_ghz, GError **error)
{
    g_auto(GStrv) names = hr_folder_names(folder, error);
    if (!names)
        return NULL;

    g_autoptr(HrPlatform) platform = new_measured(folder, clock_ghz);
    g_autofree char *plotter = find_plotter(folder);
    if (!read_plotter(platform, plotter, error))
        return NULL;

    g_autoptr(GArray) curves = hr_raw_curves_new();
    for (GStrv name = names; *name; name++) {
        double read_percent;
        if (!is_columns_file(*name, &read_percent))
            continue;
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autofree char *text = read_part(platform, path, error);
        if (!text || !hr_curves_from_columns(curves, read_percent, text, path, error))
            return NULL;
    }
    if (curves->len == 0) {
        hr_fail(error, HR_ERROR_INPUT,
                _("%s holds no curves: neither bwlat_N.txt files nor processed/memory_curves.json, "
                  "which Mess’s utils/plotter.py writes."),
                folder);
        return NULL;
    }
    g_autofree char *base = g_filename_display_basename(folder);
    hr_curves_folder_keys(base, &platform->cpu_model, &platform->memory_system);
    return take_curves(platform, curves, UNITS_MB_CYCLES, folder, error)
               ? g_steal_pointer(&platform)
               : NULL;
}

HrPlatform *hr_curves_read_folder(const char *path, double clock_ghz, GError **error)
{
    static const char *const results[] = {"processed/memory_curves.json", "memory_curves.json",
                                          "processed/memory_curves.csv", "memory_curves.csv"};
    for (guint i = 0; i < G_N_ELEMENTS(results); i++) {
        g_autofree char *file = g_build_filename(path, results[i], NULL);
        if (!g_file_test(file, G_FILE_TEST_EXISTS))
            continue;
        gboolean json = g_str_has_suffix(file, ".json");
        g_autofree char *text = hr_text_file_read(file, HR_MAX_PLATFORM_FILE, error);
        g_autoptr(JsonObject) object = text && json ? hr_json_parse(text, file, error) : NULL;
        if (!text || (json && !object))
            return NULL;
        return hr_curves_read_file(file, text, object, clock_ghz, error);
    }
    g_autofree char *inner = g_build_filename(path, MESS_MODE, NULL);
    return g_file_test(inner, G_FILE_TEST_IS_DIR) ? hr_curves_read_folder(inner, clock_ghz, error)
                                                  : read_columns_folder(path, clock_ghz, error);
}

gboolean hr_curves_folder_keys(const char *name, char **cpu_model, char **memory_system)
{
    g_auto(GStrv) parts = g_strsplit(name, "__", -1);
    if (g_strv_length(parts) != 4)
        return FALSE;
    *memory_system = g_strdup(parts[0]);
    *cpu_model = g_strdup(parts[3]);
    return TRUE;
}
