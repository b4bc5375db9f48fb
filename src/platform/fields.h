/* Words and numbers in text that people write or spreadsheets save. */
#pragma once

#include "base/common.h"

/* The parts between any of `separators`, without the empty ones. */
GStrv hr_split_words(const char *text, const char *separators);

/* A whole field as a finite number, with a decimal point or comma. */
gboolean hr_parse_number(const char *text, double *value);

/* Appends the shortest text that hr_parse_number() reads back exactly. */
void hr_append_number(GString *out, double value);

/* A name in lower case and with hyphens, as an id. */
char *hr_id_from_name(const char *name);

void hr_sort_names(GStrv names);

/* The names in a folder, sorted, without hidden ones. */
GStrv hr_folder_names(const char *folder, GError **error);
