/* What a .pcf says of memory objects, in the spellings of all Extrae versions. */
#pragma once

#include "analysis/objects/accesses.h"

/* The object that a label of type 32000007 or 32000009 names; 0 if it names none. */
guint32 hr_object_from_label(HrAccesses *accesses, const char *label);

/* Sets the sizes of static objects from the symbol table, if the trace has one. */
void hr_objects_size_symbols(HrAccesses *accesses, const HrRecording *recording);
