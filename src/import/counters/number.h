/* Numbers as any locale or spreadsheet spells them. */
#pragma once

#include "base/common.h"

/* So many digits always fit in an integer. */
#define HR_PLAIN_DIGITS 18

extern const double hr_powers_of_ten[HR_PLAIN_DIGITS + 1];

static inline gboolean hr_is_digit(char c)
{
    return (guchar)(c - '0') < 10;
}

/* hr_number_read() without its short cut. */
const char *hr_number_read_any(const char *text, char separator, gboolean whole, double *value);

static inline const char *hr_digits_add(const char *at, guint64 *sum)
{
    for (guint digit; (digit = (guchar)*at - '0') < 10; at++)
        *sum = 10 * *sum + digit;
    return at;
}

/* Reads a number and returns its end, or else returns NULL. `separator` is never part of it. In a
 * `whole` number, a single point or comma before three digits groups them. */
static inline const char *hr_number_read(const char *text, char separator, gboolean whole,
                                         double *value)
{
    /* Tools write digits, perhaps with a point among them, and then the separator. */
    guint64 digits = 0;
    const char *point = hr_digits_add(text, &digits), *end = point;
    gsize decimals = 0;
    if (*point == '.' && hr_is_digit(point[1])) {
        end = hr_digits_add(point + 1, &digits);
        decimals = end - point - 1;
    }
    if (G_UNLIKELY(point == text || end - text > HR_PLAIN_DIGITS || (*end != separator && *end) ||
                   (whole && decimals == 3)))
        return hr_number_read_any(text, separator, whole, value);
    *value = (gint64)digits / hr_powers_of_ten[decimals];
    return end;
}
