/* Parses times and sizes, and chooses the unit and decimals to show. */
#include "base/units.h"

/* From here on, three digits make a whole unit. */
#define ROUNDS_UP 0.9995

static const struct {
    const char *name;
    double nanoseconds;
    gboolean shown;
} time_units[] = {
    {"h", 3600e9, TRUE}, {"min", 60e9, FALSE}, {"s", 1e9, TRUE}, {"ms", 1e6, TRUE},
    {"µs", 1e3, TRUE},   {"us", 1e3, FALSE},   {"ns", 1, TRUE},
};

gboolean hr_parse_time(const char *text, guint64 *time, GError **error)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    g_autofree char *unit = g_strstrip(g_strdup(end));

    for (gsize i = 0; end != text && i < G_N_ELEMENTS(time_units); i++) {
        double value = number * time_units[i].nanoseconds;
        gboolean named = g_ascii_strcasecmp(unit, time_units[i].name) == 0;
        if ((named || (number == 0 && !*unit)) && value >= 0 && value < 0x1p63) {
            *time = llround(value);
            return TRUE;
        }
    }
    return hr_fail(error, HR_ERROR_USAGE,
                   _("“%s” is not a time. Give a number and its unit (ns, us, ms, s, min or h), as "
                     "in 1.5s."),
                   text);
}

char *hr_format_time(double nanoseconds)
{
    gsize unit = 0;
    while (
        unit + 1 < G_N_ELEMENTS(time_units) &&
        (!time_units[unit].shown || fabs(nanoseconds) < ROUNDS_UP * time_units[unit].nanoseconds))
        unit++;

    double value = nanoseconds / time_units[unit].nanoseconds;
    int decimals = fabs(value) >= 100 || time_units[unit].nanoseconds == 1 ? 0
                   : fabs(value) >= 10                                     ? 1
                                                                           : 2;
    return g_strdup_printf("%.*f %s", decimals, value, time_units[unit].name);
}

int hr_decimals(double value, const char *unit, int usual)
{
    if (g_strcmp0(unit, "s") != 0 || !(fabs(value) * HR_SECOND >= 1))
        return usual;
    return MAX(usual, MIN(1 - (int)floor(log10(fabs(value))), 9));
}

gboolean hr_parse_size(const char *text, guint64 *size, GError **error)
{
    static const char prefixes[] = "kmgt";
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    g_autofree char *unit = g_strstrip(g_ascii_strdown(end, -1));

    const char *rest = unit, *prefix = *unit ? strchr(prefixes, *unit) : NULL;
    if (prefix) {
        gboolean binary = *++rest == 'i';
        rest += binary;
        value *= pow(binary ? 1024 : 1000, prefix - prefixes + 1);
    }
    if (!(value >= 1 && value < 0x1p63) || (*rest && !g_str_equal(rest, "b")))
        return hr_fail(error, HR_ERROR_USAGE,
                       _("“%s” is not a size. Give a number and its unit, as in 200MB or 1.5GiB."),
                       text);
    *size = llround(value);
    return TRUE;
}
