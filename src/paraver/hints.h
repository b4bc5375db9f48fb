/* Headroom's views in Paraver's Hints menu. */
#pragma once

#include "base/common.h"

/* Adds a workspace called Headroom to the user's own, or brings it up to date. Paraver reads them
 * when it starts. A workspace file that is not understood is left as it is. */
gboolean hr_paraver_add_hints(GError **error);
