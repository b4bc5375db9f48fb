/* The report as one HTML file that needs no server and no network. */
#pragma once

#include "report/contents.h"

GBytes *hr_html_render(const HrContents *contents, const HrStyle *style, GError **error);
