/* Pieces of the JSON in the HTML report. All of it is safe inside a script element. */
#pragma once

#include "base/common.h"

/* In characters. A C++ function's name can fill a screen. */
#define HR_LONGEST_TEXT 600

/* Each starts a member or, with a NULL key, an element, after a comma where one is due. */
void hr_emit_open(GString *out, const char *key, char bracket);
/* null if it is not finite. */
void hr_emit_number(GString *out, const char *key, double value);
/* Harmless, and cut short after that many characters; null for NULL. */
void hr_emit_cut_text(GString *out, const char *key, const char *text, guint longest);
void hr_emit_text(GString *out, const char *key, const char *text);
/* An array, from a list that ends with NULL. */
void hr_emit_texts(GString *out, const char *key, const char *const *texts);
/* Numbers of `width` bytes each, little-endian, in base 64. */
void hr_emit_packed(GString *out, const char *key, gconstpointer numbers, gsize size, gsize width);

static inline void hr_emit_close(GString *out, const char *brackets)
{
    g_string_append(out, brackets);
}
