/* Users' text and numbers, written so that they stay what they are in each kind of output. */
#pragma once

#include "base/common.h"

/* Valid UTF-8 on one line, with nothing that a terminal would obey. */
char *hr_text_harmless(const char *text);

/* How many columns of a terminal harmless text takes. */
guint hr_text_columns(const char *text);

/* Appends harmless text, which starts at column `indent`, as lines of at most `width` columns that
 * are all indented as far. A word is never split. */
void hr_append_wrapped(GString *out, const char *text, guint indent, guint width);

/* A CSV field, which a spreadsheet will not take for a formula. */
void hr_append_csv(GString *out, const char *text);

/* A JSON string, which is also safe inside an HTML script element; null for NULL. */
void hr_append_json(GString *out, const char *text);

void hr_append_integer(GString *out, gint64 value);

/* A finite number to nine decimals, or to fifteen significant digits if it is tiny or huge. */
void hr_append_real(GString *out, double value);
