/* Runs a program as if it had been started by itself, with a watcher in another process. The
 * program keeps its input, output and signals, and nothing that happens to the watcher stops it. */
#pragma once

#include "base/common.h"

typedef struct {
    GPid program;
    int ended; /* becomes readable once the program has ended */
    int gate;  /* private */
} HrWatch;

/* Runs in a process of its own, with signals blocked. The program waits for hr_watch_release(). */
typedef void (*HrWatcher)(HrWatch *watch, gpointer data);

/* Returns the program's exit status once the watcher has finished too. If a signal killed the
 * program, it kills this process. Call it before any thread is started. */
int hr_program_run(GStrv argv, HrWatcher watcher, gpointer data);

/* Lets the program start, with these "NAME=VALUE" added to its environment; NULL for none. */
void hr_watch_release(HrWatch *watch, GStrv variables);
