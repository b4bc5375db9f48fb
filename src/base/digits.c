#include "base/digits.h"

#define ENTRY(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24),
#define UNITS(a, b, c)                                                                             \
    ENTRY(a, b, c, 0)                                                                              \
    ENTRY(a, b, c, 1) ENTRY(a, b, c, 2) ENTRY(a, b, c, 3) ENTRY(a, b, c, 4) ENTRY(a, b, c, 5)      \
        ENTRY(a, b, c, 6) ENTRY(a, b, c, 7) ENTRY(a, b, c, 8) ENTRY(a, b, c, 9)
#define TENS(a, b)                                                                                 \
    UNITS(a, b, 0)                                                                                 \
    UNITS(a, b, 1) UNITS(a, b, 2) UNITS(a, b, 3) UNITS(a, b, 4) UNITS(a, b, 5) UNITS(a, b, 6)      \
        UNITS(a, b, 7) UNITS(a, b, 8) UNITS(a, b, 9)
#define HUNDREDS(a)                                                                                \
    TENS(a, 0)                                                                                     \
    TENS(a, 1) TENS(a, 2) TENS(a, 3) TENS(a, 4) TENS(a, 5) TENS(a, 6) TENS(a, 7) TENS(a, 8)        \
        TENS(a, 9)

const guint32 hr_four_digits[10000] = {HUNDREDS(0) HUNDREDS(1) HUNDREDS(2) HUNDREDS(3) HUNDREDS(
    4) HUNDREDS(5) HUNDREDS(6) HUNDREDS(7) HUNDREDS(8) HUNDREDS(9)};
