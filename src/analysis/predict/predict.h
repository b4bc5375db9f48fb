/* "What if this ran on that memory?": the tables `predict` and `predict-core`. */
#pragma once

#include "analysis/query/area.h"

/* The sentence that sums up a table `predict`. */
char *hr_predict_headline(const HrTable *table);
