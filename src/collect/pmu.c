#include "collect/pmu.h"

#include <sys/syscall.h>
#include <unistd.h>

const char *hr_pmu_folder(void)
{
    const char *folder = g_getenv("HEADROOM_PMU_DIR");
    return folder && *folder ? folder : "/sys/bus/event_source/devices";
}

char *hr_pmu_read(const char *unit, const char *file)
{
    g_autofree char *path = g_build_filename(hr_pmu_folder(), unit, file, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

/* Spreads a value over bits such as "config:0-7,32-35", from its lowest bit up. */
static gboolean place(const char *format, guint64 value, struct perf_event_attr *attr)
{
    __u64 *field = g_str_has_prefix(format, "config:")    ? &attr->config
                   : g_str_has_prefix(format, "config1:") ? &attr->config1
                   : g_str_has_prefix(format, "config2:") ? &attr->config2
                                                          : NULL;
    for (char *at = strchr(format, ':'); field && (*at == ':' || *at == ',');) {
        guint64 bit = g_ascii_strtoull(at + 1, &at, 10);
        guint64 last = *at == '-' ? g_ascii_strtoull(at + 1, &at, 10) : bit;
        for (; bit <= MIN(last, 63); bit++, value >>= 1)
            *field |= (value & 1) << bit;
    }
    return field && value == 0;
}

/* A term without a value is an event's name, or else a flag. Events do not name other events. */
static gboolean encode(const char *unit, const char *terms, gboolean may_name,
                       struct perf_event_attr *attr)
{
    g_auto(GStrv) list = g_strsplit(terms, ",", -1);
    for (GStrv term = list; *term; term++) {
        char *equals = strchr(*term, '='), *end = "";
        guint64 value = equals ? g_ascii_strtoull(equals + 1, &end, 0) : 1;
        if (equals)
            *equals = '\0';
        g_autofree char *event_file = g_strconcat("events/", *term, NULL);
        g_autofree char *format_file = g_strconcat("format/", *term, NULL);
        g_autofree char *event = may_name && !equals ? hr_pmu_read(unit, event_file) : NULL;
        /* Kunpeng's events set a whole field by its name. */
        g_autofree char *format = g_str_has_prefix(*term, "config")
                                      ? g_strconcat(*term, ":0-63", NULL)
                                      : hr_pmu_read(unit, format_file);
        if (event ? !encode(unit, event, FALSE, attr)
                  : *end || !format || !place(format, value, attr))
            return FALSE;
    }
    return TRUE;
}

gboolean hr_pmu_encode(const char *unit, const char *terms, struct perf_event_attr *attr)
{
    g_autofree char *type = hr_pmu_read(unit, "type");
    attr->type = type ? (guint32)g_ascii_strtoull(type, NULL, 10) : 0;
    return type && encode(unit, terms, TRUE, attr);
}

int hr_pmu_open(struct perf_event_attr *attr, int pid, int cpu, int group)
{
    attr->size = sizeof *attr;
    return (int)syscall(SYS_perf_event_open, attr, pid, cpu, group, PERF_FLAG_FD_CLOEXEC);
}

int hr_pmu_paranoia(void)
{
    g_autofree char *text = NULL;
    g_file_get_contents("/proc/sys/kernel/perf_event_paranoid", &text, NULL, NULL);
    return text ? (int)g_ascii_strtoll(text, NULL, 10) : 0;
}
