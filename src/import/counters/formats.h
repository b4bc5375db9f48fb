/* What each tool's parser gives the importer of counter files. */
#pragma once

#include "import/counters/number.h"
#include "import/counters/rates.h"

typedef struct {
    /* Whether a file that starts with this text is the tool's, even if it is of no use. */
    gboolean (*recognise)(const char *head);
    /* Reads the table's log into it. */
    void (*parse)(HrRates *rates);
    const char *advice; /* how to record a file that is of use; marked with N_() */
} HrCounterFormat;

extern const HrCounterFormat hr_perf_stat_format, hr_pcm_format, hr_likwid_format, hr_uprof_format,
    hr_mess_format, hr_cockpit_format;

/* likwid.c: for a job's standard output, its standard error, and the reverse; or NULL. */
char *hr_likwid_partner(const char *path);
/* Whether the text has a timeline's rows, and not only its header. */
gboolean hr_likwid_has_rows(const char *head);

/* cockpit.c: the file of a job's folder that holds its metrics, or NULL. */
char *hr_cockpit_data(const char *folder);
