/* Making a mapping from the counter rules and a mapping file, and writing such a file. */
#pragma once

#include "platform/mapping.h"

/* recognise.c: by the rules alone. Without memory counters, none is in use. */
HrMapping *hr_mapping_recognise(const HrOffer *offer, GError **error);

/* The same, and then the mapping file if `path` is not NULL. */
HrMapping *hr_mapping_new(const HrOffer *offer, const char *path, GError **error);
/* Likewise from a mapping file's text; `name` says in messages where that came from. */
HrMapping *hr_mapping_new_from_text(const HrOffer *offer, const char *text, const char *name,
                                    GError **error);

char *hr_mapping_to_text(const HrMapping *mapping);
/* Never replaces one of the files in `inputs`. */
gboolean hr_mapping_save(const HrMapping *mapping, const char *path, GStrv inputs, GError **error);
