/* The JSON that the HTML report's scripts read. The types that are named here are described in
 * resources/report. */
#pragma once

#include "report/contents.h"

/* The Words. */
void hr_emit_words(GString *out);

/* A Table. */
void hr_emit_table(GString *out, const char *name, const HrTable *table);

/* A Run: what a selection's figures are added up from. Its steps of time are as short as fits in
 * `room` bytes. `tables` holds the HrItem of those that may follow it, and is put in another order.
 */
gboolean hr_emit_run(GString *out, const HrQuery *query, GPtrArray *tables, const HrStyle *style,
                     gsize room, GError **error);

/* That run's members `places` and `sums`. */
gboolean hr_emit_sums(GString *out, const HrQuery *query, GPtrArray *tables, gsize room,
                      GError **error);
