/* Finding every colon and line end in a text, 64 bytes at a time, with the widest vector
 * instructions that the processor has. */
#pragma once

#include "base/common.h"

/* How many entries past the last may be overwritten. */
#define HR_SEPARATORS_SLACK 64

typedef struct {
    guint32 *marks;     /* [0] is 0; then each separator's offset plus 1 */
    guint32 *line_ends; /* [0] is 0; then each LF's place in `marks` */
    gsize n_lines;
    gboolean plain; /* the text is only digits and separators, and no field is empty */
} HrSeparators;

typedef enum {
    HR_VECTORS_NONE,
    HR_VECTORS_AVX2,
    HR_VECTORS_AVX512,
} HrVectors;

/* Reads up to 63 bytes past the text. Both arrays need room for size + 1 entries and the slack. */
void hr_separators_find(const char *text, gsize size, HrSeparators *found);

/* Caps the instruction set, so that tests reach each path. */
void hr_separators_limit(HrVectors widest);
