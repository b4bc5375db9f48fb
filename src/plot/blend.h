/* A line of pixels in which each is the mean of the colours that cover it, weighted by their time.
 * Nothing is sampled, so no rhythm in the data can show as a false pattern. */
#pragma once

#include "base/spans.h"

/* Blue, green, red and opacity, from 0 to 255. */
typedef float HrTint __attribute__((vector_size(16)));
typedef gint32 HrWholeTint __attribute__((vector_size(16)));

static inline HrTint hr_tint_of(guint32 pixel)
{
    HrWholeTint whole = {(gint32)pixel, (gint32)pixel >> 8, (gint32)pixel >> 16,
                         (gint32)pixel >> 24};
    return __builtin_convertvector(whole & 255, HrTint);
}

/* No colour exceeds the opacity. */
static inline guint32 hr_tint_pixel(HrTint tint)
{
    HrWholeTint whole = __builtin_convertvector(tint + 0.5f, HrWholeTint);
    whole &= whole > 0;
    gint32 alpha = MIN(whole[3], 255);
    HrWholeTint over = whole > alpha;
    whole = (whole & ~over) | (alpha & over);
    return (guint32)alpha << 24 | whole[2] << 16 | whole[1] << 8 | whole[0];
}

typedef struct {
    guint n;
    guint64 from;
    double per_ns;
    HrTint *sums;
    HrTint *rises; /* what every pixel from this one on gains */
} HrBlend;

/* Its n pixels share the window evenly. */
HrBlend hr_blend_new(HrSpan window, guint n);
void hr_blend_clear(HrBlend *blend);

/* The span lies in the window. It costs the same however many pixels it covers. */
static inline void hr_blend_add(const HrBlend *blend, HrSpan span, HrTint tint)
{
    double start = (double)(gint64)(span.from - blend->from) * blend->per_ns;
    double end = (double)(gint64)(span.to - blend->from) * blend->per_ns;
    guint first = (guint)start, last = (guint)end;
    if (first == last) {
        blend->sums[first] += tint * (float)(end - start);
        return;
    }
    blend->sums[first] += tint * (float)(first + 1 - start);
    blend->rises[first + 1] += tint;
    blend->rises[last] -= tint;
    blend->sums[last] += tint * (float)(end - last);
}

/* Completes `sums`, which the caller may then read or add to, and later empties them. */
HrTint *hr_blend_settle(const HrBlend *blend);
void hr_blend_reset(const HrBlend *blend);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrBlend, hr_blend_clear)
