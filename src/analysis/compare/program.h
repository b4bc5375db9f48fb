/* Tells runs of different programs apart, by the names of their code. */
#pragma once

#include "model/run.h"

/* The set of the run's own functions and source files. It lives as long as the run, unless the
 * caller takes a reference. */
GHashTable *hr_program_names(const HrRun *run);

/* Whether two such sets share nothing. Runs that name no code cannot be told apart. */
gboolean hr_programs_differ(GHashTable *a, GHashTable *b);
