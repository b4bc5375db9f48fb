/* What the command-line programs show besides their results: progress, notices and errors. */
#pragma once

#include "base/notices.h"
#include "base/progress.h"

typedef enum {
    HR_BAR_NONE,
    HR_BAR_TERMINAL, /* on standard error, if that is a terminal */
    HR_BAR_PARAVER,  /* on standard output, in the form that drives Paraver's progress dialog */
} HrBar;

/* The process's progress. Ctrl-C needs no handler, since unfinished files have no name. */
HrProgress *hr_terminal_progress(HrBar bar);

/* Takes the bar away, before anything else is printed. */
void hr_terminal_clear(void);

/* Prints a line of text that may hold users' names on standard output. */
void hr_terminal_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The same on standard error, for an outcome that is no part of the table printed. */
void hr_terminal_tell(const char *text);

void hr_terminal_notices(const HrNotices *notices);
void hr_terminal_error(const GError *error);

/* Prints the error, if any, checks that the results were written, and gives the exit status. */
int hr_terminal_finish(const GError *error);
