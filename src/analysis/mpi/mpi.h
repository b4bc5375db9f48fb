/* How well the ranks work together: the tables `efficiency`, `waits`, `messages` and `ranks`, and
 * the findings `load-imbalance`, `late-sender` and `collective-wait`. */
#pragma once

#include "analysis/area.h"

extern const HrArea hr_mpi_area;
