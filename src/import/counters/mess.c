/* What mess-profiler writes: the bytes of each interval, for all the memory that it watched. */
#include "import/counters/formats.h"
#include "import/counters/sheet.h"

/* The bandwidth and the times are written with four decimals, so they agree with the bytes to
 * well within this share. */
#define AGREEMENT 0.05

static gboolean is_header(const char *line, gpointer data)
{
    return strcasestr(line, "Timestamp(s)") && strcasestr(line, "ReadBytes");
}

static gboolean recognise(const char *head)
{
    return is_header(head, NULL);
}

static void parse(HrRates *rates)
{
    g_auto(HrSheet) sheet = {.whole = TRUE};
    if (!hr_sheet_open(&sheet, rates, is_header, NULL))
        return;
    int time = hr_sheet_require(&sheet, "Timestamp(s)"),
        rate = hr_sheet_find(&sheet, "Bandwidth(GB/s)");
    int reads = hr_sheet_require(&sheet, "ReadBytes"),
        writes = hr_sheet_require(&sheet, "WriteBytes");
    if (time < 0 || reads < 0 || writes < 0)
        return;
    hr_sheet_use(&sheet, reads, (HrRateColumn){.measure = {1, HR_DIRECTION_READ, HR_EXTENT_NODE}});
    hr_sheet_use(&sheet, writes,
                 (HrRateColumn){.measure = {1, HR_DIRECTION_WRITE, HR_EXTENT_NODE}});

    while (hr_sheet_next(&sheet)) {
        double end = hr_sheet_number(&sheet, time, FALSE);
        /* A file that stops inside its last number has too few bytes there. */
        if (rates->log->cut && rate >= 0 &&
            hr_sheet_number(&sheet, reads, TRUE) + hr_sheet_number(&sheet, writes, TRUE) <
                (1 - AGREEMENT) * 1e9 * hr_sheet_number(&sheet, rate, FALSE) * (end - rates->time))
            hr_rates_skip(rates, TRUE);
        else
            hr_sheet_put(&sheet, end);
    }
}

const HrCounterFormat hr_mess_format = {
    recognise, parse, N_("Record with “mess-profiler -s 100ms -o memory.csv -- ./program”.")};
