/* A trace's .pcf file: the names of event types and of their values. */
#pragma once

#include "base/list.h"

/* Starts the label of a counter's cumulative twin. */
#define HR_TWIN_PREFIX "Absolute "

typedef struct {
    guint64 value;
    const char *label;
} HrValueLabel;

typedef HR_LIST(HrValueLabel) HrValueLabels; /* by rising value; of equal ones, the last counts */

typedef struct {
    guint32 type;
    const char *label;           /* valid UTF-8, like all names here */
    const HrValueLabels *values; /* may be NULL or shared with other types */
} HrEventType;

typedef struct {
    GArray *types; /* HrEventType, in the file's order, each type once */

    char *lines; /* the file, cut in place; most labels point into it */
    gsize size;
    GHashTable *by_type;
    GPtrArray *value_lists;
    GStringChunk *mended;
} HrLabels;

/* Takes the text. It never fails: lines that mean nothing are passed over, as Paraver does. */
HrLabels *hr_labels_take(char *text);
void hr_labels_free(HrLabels *labels);

/* The file's own bytes, with LF line ends; and whether they hold those words. */
GString *hr_labels_text(const HrLabels *labels);
gboolean hr_labels_mention(const HrLabels *labels, const char *words);

/* NULL where the file has no such label. */
const char *hr_labels_type(const HrLabels *labels, guint32 type);
const char *hr_labels_value(const HrLabels *labels, guint32 type, guint64 value);

/* The name in a counter's label, in any of Extrae's spellings. A cumulative twin's name keeps its
 * "Absolute " prefix. */
char *hr_label_counter_name(const char *label);

/* The full name in a function label, or NULL where Extrae could not resolve it. */
char *hr_label_function(const char *label);

/* The file in a source-line label, with its path where the label has one, or NULL where Extrae
 * could not resolve it. `*line` is 0 without line information. */
char *hr_label_source(const char *label, guint *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrLabels, hr_labels_free)
