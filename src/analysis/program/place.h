/* Places in the program's source, and how tables and findings point to them. */
#pragma once

#include "analysis/finding.h"
#include "base/interner.h"
#include "base/table.h"
#include "trace/trace.h"

/* A place in the source. Equal places are one object, so pointers can be compared. */
typedef struct {
    const char *function; /* NULL if unknown */
    const char *file;     /* with its path where the trace has one; NULL if unknown */
    guint line;           /* 0 if unknown */
    const char *location; /* "lulesh.cc:1103", without the path; NULL if the file is unknown */
} HrPlace;

static inline gboolean hr_place_is_known(const HrPlace *place)
{
    return place->function || place->file;
}

/* "lulesh.cc:1103", or without a line just the file's name. */
char *hr_location_new(const char *file, guint line);

/* "CalcForce (lulesh.cc:1103)", or as much of it as is known; NULL if nothing is. */
char *hr_place_describe(const HrPlace *place);

/* Each copies a place, which may be NULL. */
void hr_table_locate(HrTable *table, gsize row, const HrPlace *place);
void hr_finding_locate(HrFinding *finding, const HrPlace *place);

/* Owns places and texts, one of each. */
typedef struct {
    GPtrArray *all; /* HrPlace */
    HrInterner ids;
    GStringChunk *strings;
} HrPlaces;

HrPlaces *hr_places_new(void);
void hr_places_free(HrPlaces *places);

/* A lasting copy, as valid UTF-8; equal texts give one pointer, and NULL gives NULL. */
const char *hr_places_text(HrPlaces *places, const char *text);

/* The number of that place, which is added if it is new. */
guint32 hr_places_add(HrPlaces *places, const char *function, const char *file, guint line);

/* The same for the place that two of a trace's labels name. A value of 0 names nothing. */
guint32 hr_places_add_labelled(HrPlaces *places, const HrLabels *labels, guint32 function_type,
                               guint64 function, guint32 line_type, guint64 line);

static inline const HrPlace *hr_places_get(const HrPlaces *places, guint32 number)
{
    return g_ptr_array_index(places->all, number);
}
