/* A4 pages that are filled from the top, with text that flows from one to the next. */
#pragma once

#include "base/table.h"
#include "plot/draw.h"

#define HR_PAGE_WIDTH 595.28
#define HR_PAGE_HEIGHT 841.89
#define HR_PAGE_MARGIN 46.0
#define HR_BODY_WIDTH (HR_PAGE_WIDTH - 2 * HR_PAGE_MARGIN)
#define HR_BODY_BOTTOM (HR_PAGE_HEIGHT - HR_PAGE_MARGIN - 8)

typedef struct {
    cairo_t *cr;
    HrStyle style; /* of body text */
    const char *footer;
    guint number; /* of the current page, from 1 */
    double y;     /* where the next thing goes */
} HrPages;

/* Ends the current page. */
void hr_pages_turn(HrPages *pages);

/* Turns the page unless that much fits on it or it is empty. Returns whether it did. */
gboolean hr_pages_need(HrPages *pages, double height);

/* Wrapped text, indented from the left margin. */
void hr_pages_text(HrPages *pages, double indent, HrColour colour, HrTextFlags flags,
                   const char *text);
double hr_pages_text_height(const HrPages *pages, double indent, HrTextFlags flags,
                            const char *text);

/* A table on pages: fitted to their width, with its headings repeated on each. */
void hr_pages_table(HrPages *pages, const HrTable *table);

/* About how tall it will be. */
double hr_pages_table_height(gsize n_rows);
