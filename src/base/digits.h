/* Writing whole numbers at the speed that trace output needs. */
#pragma once

#include "base/common.h"

#include <string.h>

/* The room hr_put_digits() needs; it may write past the digits it keeps. */
#define HR_DIGITS_ROOM 28

/* The four decimal digits of each number below 10^4, one per byte, the first in the lowest. */
extern const guint32 hr_four_digits[10000];

/* The eight decimal digits of a value below 10^8, one per byte, the first in the lowest. */
static inline guint64 hr_spread_digits(guint32 value)
{
    return hr_four_digits[value / 10000] | (guint64)hr_four_digits[value % 10000] << 32;
}

static inline void hr_store_digits(char *out, guint64 spread)
{
    guint64 text = GUINT64_TO_LE(spread + 0x3030303030303030);
    memcpy(out, &text, sizeof text);
}

/* Writes `value` in decimal, with no terminator, and returns the end. */
static inline __attribute__((always_inline)) char *hr_put_digits(char *out, guint64 value)
{
    const guint64 group = 100000000;
    guint groups = (value >= group) + (value >= group * group);
    guint64 lead = groups == 0 ? value : groups == 1 ? value / group : value / (group * group);

    guint64 spread = hr_spread_digits(lead);
    guint zeros = __builtin_ctzll(spread | G_GUINT64_CONSTANT(1) << 56) / 8;
    hr_store_digits(out, spread >> 8 * zeros);
    out += 8 - zeros;

    if (groups == 2) {
        hr_store_digits(out, hr_spread_digits(value / group % group));
        out += 8;
    }
    if (groups > 0) {
        hr_store_digits(out, hr_spread_digits(value % group));
        out += 8;
    }
    return out;
}
