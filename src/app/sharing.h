/* The actions that take results elsewhere: to a saved analysis, a report or Paraver. */
#pragma once

#include "app/results.h"

void hr_sharing_add_actions(HrResults *results);
