/* Finding the user's running Paraver, and starting one. */
#pragma once

#include "base/common.h"

#include <sys/types.h>

/* The Paraver that started this program, or else the one that holds the user's lock file; 0 for
 * none. The process is the user's, runs wxparaver, and has set up its signal handlers. */
pid_t hr_paraver_running(void);

/* Whether a second `wxparaver` would hand its arguments to a running one, and exit. */
gboolean hr_paraver_forwards(void);

/* The trace that the running Paraver loaded last, or NULL. */
char *hr_paraver_latest_trace(void);

/* Has it zoom as ~/paraload.sig says. Fails if it stays busy for a few seconds. */
gboolean hr_paraver_signal_zoom(GCancellable *cancellable, GError **error);

/* Runs `wxparaver` with those arguments, in a session of its own. With `wait`, returns once a
 * Paraver is running, or fails if none comes up. */
gboolean hr_paraver_launch(const char *const *arguments, gboolean wait, GCancellable *cancellable,
                           GError **error);
