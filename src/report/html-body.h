/* The body of the HTML report, which its script then brings to life. */
#pragma once

#include "report/contents.h"

/* The navigation, the text, the pictures, the tables, and the data of each run. Where there is a
 * choice, the page's length stays within `most` bytes. */
gboolean hr_html_body(GString *out, const HrContents *contents, const HrStyle *style, gsize most,
                      GError **error);
