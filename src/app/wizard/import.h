/* Bringing the user's own curves into the library, and into the wizard's plan. */
#pragma once

#include "app/wizard/wizard.h"

/* Asks for a file or a folder, as `action` says, and for a clock or an id if one is needed. The
 * new platform is then chosen for `memory`. */
void hr_import_start(HrWizard *wizard, HrMemoryKind memory, GtkFileChooserAction action);
