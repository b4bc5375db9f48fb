/* The texts that curves come in, read in their own units. `name` is what messages call a text. */
#pragma once

#include "platform/platform.h"

#include <json-glib/json-glib.h>

/* A curve before its units are known. */
typedef struct {
    double read_percent;
    GArray *points; /* HrPoint, with a latency of NAN where the text has none */
} HrRawCurve;

GArray *hr_points_new(void);

/* An empty list of HrRawCurve. */
GArray *hr_raw_curves_new(void);

/* Two columns of numbers, as in bwlat_N.txt: appends one curve. */
gboolean hr_curves_from_columns(GArray *curves, double read_percent, const char *text,
                                const char *name, GError **error);

/* Mess 2's memory_curves.csv. */
gboolean hr_curves_from_csv(GArray *curves, const char *text, const char *name, GError **error);

/* {"N": [[bandwidth, latency], ...], ...} */
gboolean hr_curves_from_json(GArray *curves, JsonObject *object, const char *name, GError **error);

/* A text that holds one JSON object. */
JsonObject *hr_json_parse(const char *text, const char *name, GError **error);

/* A number, or one in quotes. `node` may be NULL. */
gboolean hr_json_number(JsonNode *node, double *value);
