/* Keeps the sums of a line of blended pixels. */
#include "plot/blend.h"

/* A span that ends with the window touches the pixel after the last. */
HrBlend hr_blend_new(HrSpan window, guint n)
{
    return (HrBlend){n, window.from, n / (double)(window.to - window.from),
                     g_new0(HrTint, n + (gsize)1), g_new0(HrTint, n + (gsize)1)};
}

void hr_blend_clear(HrBlend *blend)
{
    g_free(blend->sums);
    g_free(blend->rises);
}

HrTint *hr_blend_settle(const HrBlend *blend)
{
    HrTint level = {0};
    for (guint i = 0; i <= blend->n; i++) {
        level += blend->rises[i];
        blend->sums[i] += level;
        blend->rises[i] = (HrTint){0};
    }
    return blend->sums;
}

void hr_blend_reset(const HrBlend *blend)
{
    memset(blend->sums, 0, (blend->n + (gsize)1) * sizeof *blend->sums);
}
