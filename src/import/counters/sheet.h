/* A CSV table of counters, as a tool wrote it or a spreadsheet saved it: a row of names, perhaps
 * under a row that says what each is measured on, and then rows of values among other lines. */
#pragma once

#include "import/counters/rates.h"

typedef struct {
    HrRates *rates;
    guint width;
    GStrv names;
    GStrv scopes;           /* each as written, or else that of the column before; may be empty */
    HrRateColumn **columns; /* NULL for those that are of no interest */
    char **fields;          /* of the current row */
    double *numbers;        /* of those fields, or NAN where that takes a closer look */
    char separator;
    gboolean carried; /* some scope is not written, but taken from the column before */
    GHashTable *used; /* the names of `columns` */
    gboolean whole;   /* its values are whole numbers */
} HrSheet;

/* Starts a zeroed sheet at the first line for which `is_header` holds, and returns whether there is
 * one. That function sees every line before it too. */
gboolean hr_sheet_open(HrSheet *sheet, HrRates *rates,
                       gboolean (*is_header)(const char *line, gpointer data), gpointer data);
void hr_sheet_clear(HrSheet *sheet);

/* The place of the first column of that name, in any case; or -1. */
int hr_sheet_find(const HrSheet *sheet, const char *name);
/* The same, where its lack is an error. */
int hr_sheet_require(const HrSheet *sheet, const char *name);
/* Reads that column's values from now on. It is named after its scope and name. */
void hr_sheet_use(HrSheet *sheet, guint place, HrRateColumn column);

/* Moves to the next line that has as many fields as the header, and a number. */
gboolean hr_sheet_next(HrSheet *sheet);
/* A field of that row, or NAN. */
double hr_sheet_read(const HrSheet *sheet, guint place, gboolean whole);
/* The same, without reading it again where it is known. */
static inline double hr_sheet_number(const HrSheet *sheet, guint place, gboolean whole)
{
    return whole == sheet->whole && !isnan(sheet->numbers[place])
               ? sheet->numbers[place]
               : hr_sheet_read(sheet, place, whole);
}

/* Makes the row a step that ends at that time. */
void hr_sheet_put(HrSheet *sheet, double time);

/* Whether `text` is `prefix`, a number and `suffix`, in any case. */
gboolean hr_is_numbered(const char *text, const char *prefix, const char *suffix, guint *number);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrSheet, hr_sheet_clear)
