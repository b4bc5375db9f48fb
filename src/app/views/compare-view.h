/* The Compare view: this run against a second one, or against an estimate for another memory. */
#pragma once

#include "app/view.h"

extern const HrViewKind hr_compare_view;
