/* The report as a vector PDF. */
#pragma once

#include "report/contents.h"

GBytes *hr_pdf_render(const HrContents *contents, const HrStyle *style, GError **error);
