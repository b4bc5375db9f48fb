/* What Intel's pcm-memory and pcm write with -csv: a row of scopes, a row of names, and rows that
 * start with the wall clock. */
#include "import/counters/formats.h"
#include "import/counters/sheet.h"

/* "#" is a channel's number. pcm-memory gives MB/s; pcm, the GB of the interval. */
static const struct {
    const char *names[2]; /* by direction */
    HrMemoryKind memory;
    gboolean per_second;
} kinds[] = {
    {{"Ch#Read", "Ch#Write"}, HR_MEMORY_DDR, TRUE},
    {{"DDR4_Ch#Read", "DDR4_Ch#Write"}, HR_MEMORY_DDR, TRUE},
    {{"EDC_Ch#Read", "EDC_Ch#Write"}, HR_MEMORY_HBM, TRUE},
    {{"Mem Read (MB/s)", "Mem Write (MB/s)"}, HR_MEMORY_DDR, TRUE},
    {{"DDR4 Read (MB/s)", "DDR4 Write (MB/s)"}, HR_MEMORY_DDR, TRUE},
    {{"HBM Read (MB/s)", "HBM Write (MB/s)"}, HR_MEMORY_HBM, TRUE},
    {{"MCDRAM Read (MB/s)", "MCDRAM Write (MB/s)"}, HR_MEMORY_HBM, TRUE},
    {{"READ", "WRITE"}, HR_MEMORY_DDR, FALSE},
    {{"HBM_READ", "HBM_WRITE"}, HR_MEMORY_HBM, FALSE},
    {{"MCDRAM_READ", "MCDRAM_WRITE"}, HR_MEMORY_HBM, FALSE},
};

static gboolean is_header(const char *line, gpointer data)
{
    return (strcasestr(line, "Time") || strcasestr(line, "Date")) &&
           (strcasestr(line, "Read (MB/s)") || strcasestr(line, "L2MISS"));
}

/* The second is pcm-memory's output without -csv. */
static gboolean recognise(const char *head)
{
    return is_header(head, NULL) || strstr(head, "Mem Read (MB/s)");
}

static gboolean is_named(const char *name, const char *pattern, HrMeasure *measure)
{
    const char *number = strchr(pattern, '#');
    if (!number)
        return g_ascii_strcasecmp(name, pattern) == 0;
    g_autofree char *prefix = g_strndup(pattern, number - pattern);
    gboolean named = measure->extent == HR_EXTENT_SOCKET &&
                     hr_is_numbered(name, prefix, number + 1, &measure->channel);
    measure->extent = named ? HR_EXTENT_CHANNEL : measure->extent;
    return named;
}

/* Channels go before their socket, and sockets before the system. */
static void use_column(HrSheet *sheet, guint place)
{
    const char *scope = sheet->scopes[place];
    guint socket = 0;
    gboolean node = !hr_is_numbered(scope, "SKT", "", &socket) &&
                    !hr_is_numbered(scope, "Socket", "", &socket) &&
                    !hr_is_numbered(scope, "Socket ", "", &socket);
    if (node && g_ascii_strcasecmp(scope, "System") != 0)
        return;

    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        for (guint direction = 0; direction < G_N_ELEMENTS(kinds[i].names); direction++) {
            HrMeasure measure = {kinds[i].per_second ? 1e6 : 1e9,
                                 direction,
                                 node ? HR_EXTENT_NODE : HR_EXTENT_SOCKET,
                                 socket,
                                 0,
                                 kinds[i].memory};
            if (is_named(sheet->names[place], kinds[i].names[direction], &measure))
                hr_sheet_use(sheet, place,
                             (HrRateColumn){.measure = measure,
                                            .per_second = kinds[i].per_second,
                                            .rank = measure.extent});
        }
    }
}

/* The seconds that a clock shows, or NAN. `turn` is when it starts over: a spreadsheet drops the
 * hours, or writes twelve of them. */
static double read_clock(const char *text, double *turn)
{
    double seconds = 0, part = 0;
    guint parts = 0;
    while ((text = hr_number_read(text, ':', FALSE, &part))) {
        seconds = 60 * seconds + part;
        parts++;
        if (*text != ':')
            break;
        text++;
    }
    *turn = parts == 2 ? 3600 : text && strpbrk(text, "Mm") ? 12 * 3600 : 24 * 3600;
    return text && (parts == 2 || parts == 3) ? seconds : NAN;
}

static void parse(HrRates *rates)
{
    g_auto(HrSheet) sheet = {0};
    int time =
        hr_sheet_open(&sheet, rates, is_header, NULL) ? hr_sheet_require(&sheet, "Time") : -1;
    if (time < 0)
        return;
    /* pcm-memory's "Read" of the system has the name of pcm's, but is a rate. */
    gboolean of_memory = hr_sheet_find(&sheet, "L2MISS") < 0;
    for (guint i = 0; i < sheet.width; i++)
        if (!of_memory || g_ascii_strcasecmp(sheet.scopes[i], "System") != 0)
            use_column(&sheet, i);

    rates->time = NAN;
    for (double turns = 0, turn = 0; hr_sheet_next(&sheet);) {
        double seconds = read_clock(sheet.fields[time], &turn);
        if (turns + seconds < rates->time - turn / 2)
            turns += turn;
        hr_sheet_put(&sheet, turns + seconds);
    }
}

const HrCounterFormat hr_pcm_format = {
    recognise, parse, N_("Record with “pcm-memory 0.1 -csv=memory.csv -- ./program”.")};
