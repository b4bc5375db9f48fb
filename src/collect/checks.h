/* Tries each part of the recorder for real, as this user on this machine. */
#pragma once

#include "base/table.h"

/* A row for each: whether it works, and either what it found or why not and what to ask for. */
HrTable *hr_checks_run(GError **error);
