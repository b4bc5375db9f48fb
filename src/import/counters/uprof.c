/* What AMD uProf's AMDuProfPcm writes: a preamble, and then rows of rates without times. */
#include "import/counters/formats.h"
#include "import/counters/sheet.h"

typedef struct {
    double milliseconds, sockets, cores;
    const char *family;
} Preamble;

static void read_setting(const char *line, const char *name, double *value)
{
    const char *at = strcasestr(line, name);
    if (at)
        hr_number_read(at + strcspn(at, G_CSET_DIGITS), '\0', TRUE, value);
}

/* As the counter rules name them. Zen 3 has the counters of Zen 2, but other memory. */
static const char *read_family(const char *line)
{
    const char *family = strstr(line, "Family(0x"), *model = strstr(line, "Model(0x");
    guint64 major = family ? g_ascii_strtoull(strchr(family, '(') + 1, NULL, 16) : 0;
    guint64 series = model ? g_ascii_strtoull(strchr(model, '(') + 1, NULL, 16) >> 4 : 0;
    return major == 0x17 && series == 3                      ? "zen2"
           : major == 0x19 && (series == 1 || series == 0xa) ? "zen4"
                                                             : NULL;
}

static gboolean is_header(const char *line, gpointer data)
{
    Preamble *preamble = data;
    read_setting(line, "Sample interval (ms)", &preamble->milliseconds);
    read_setting(line, "Number of Sockets", &preamble->sockets);
    read_setting(line, "Number of Cores", &preamble->cores);
    preamble->family = preamble->family ? preamble->family : read_family(line);
    return strcasestr(line, "Total Mem ") != NULL;
}

static gboolean recognise(const char *head)
{
    return strstr(head, "AMDuProfPcm Report") || strcasestr(head, "Total Mem Bw (GB/s)");
}

static void use_column(HrSheet *sheet, guint place)
{
    static const char *const names[] = {[HR_DIRECTION_READ] = "Total Mem RdBw (GB/s)",
                                        [HR_DIRECTION_WRITE] = "Total Mem WrBw (GB/s)",
                                        [HR_DIRECTION_BOTH] = "Total Mem Bw (GB/s)"};
    const char *scope = sheet->scopes[place];
    guint socket = 0;
    gboolean node = !hr_is_numbered(scope, "Package-", "", &socket) &&
                    !hr_is_numbered(scope, "Package (Aggregated)-", "", &socket);
    /* Any other scope is a part of a socket. */
    if (node && g_ascii_strncasecmp(scope, "System", strlen("System")) != 0)
        return;
    for (guint direction = 0; direction < G_N_ELEMENTS(names); direction++)
        if (g_ascii_strcasecmp(sheet->names[place], names[direction]) == 0)
            hr_sheet_use(
                sheet, place,
                (HrRateColumn){
                    .measure = {1e9, direction, node ? HR_EXTENT_NODE : HR_EXTENT_SOCKET, socket},
                    .per_second = TRUE,
                    .rank = node});
}

static void parse(HrRates *rates)
{
    Preamble preamble = {0};
    g_auto(HrSheet) sheet = {0};
    if (!hr_sheet_open(&sheet, rates, is_header, &preamble) || !(preamble.milliseconds > 0)) {
        hr_fail(hr_log_error(rates->log), HR_ERROR_MISSING,
                sheet.rates
                    ? _("%s lacks the line “Sample interval (ms)”, so its rows have no times. %s")
                    : _("%s has no counters of memory traffic. %s"),
                rates->log->path, _(hr_uprof_format.advice));
        return;
    }
    rates->family = preamble.family;
    if (preamble.sockets >= 1 && preamble.sockets <= HR_MAX_SOCKETS) {
        rates->input->counters->sockets = preamble.sockets;
        rates->input->counters->cores = MIN(preamble.cores / preamble.sockets, HR_MAX_THREADS);
    }
    for (guint i = 0; i < sheet.width; i++)
        use_column(&sheet, i);

    /* A damaged row took its time too. */
    for (guint64 row = 1; hr_sheet_next(&sheet); row++)
        hr_sheet_put(&sheet, (row + rates->unreadable) * preamble.milliseconds / 1000);
}

const HrCounterFormat hr_uprof_format = {
    recognise, parse, N_("Record with “AMDuProfPcm -m memory -a -o memory.csv -- ./program”.")};
