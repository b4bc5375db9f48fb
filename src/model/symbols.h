/* What the names of functions, variables and libraries say, whichever file they come from. */
#pragma once

#include "base/common.h"

/* A linker's name as the source spells it: "Domain::build" for C++, without the parameters, and
 * "module::procedure" for Fortran. Any other name is copied. */
char *hr_symbol_readable(const char *symbol);

/* Whether code belongs to the C library, MPI, a language's runtime or the tracer, and not to the
 * program. `module` is the library or program that holds it. Any of the three may be NULL. */
gboolean hr_symbol_is_system(const char *function, const char *file, const char *module);
