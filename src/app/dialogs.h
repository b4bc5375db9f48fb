/* Asking for a file, and reporting a failure. None of them blocks. */
#pragma once

#include "base/common.h"

#include <gtk/gtk.h>

typedef struct {
    GtkFileChooserAction action;
    const char *title;
    const char *folder;   /* where to start; NULL for the working folder */
    const char *name;     /* the proposed name of a file to save */
    const char *filter;   /* what the patterns stand for, or NULL for any file */
    const char *patterns; /* separated by spaces */
    const char *except;   /* a pattern that the filter leaves out all the same, or NULL */
    GtkWidget *extra;     /* shown under the files, or NULL */
} HrFileQuestion;

typedef void (*HrFileChosen)(gpointer owner, const char *path, gpointer data);

/* `chosen` is not called if the user cancels or the owner widget is destroyed. `free_data` may be
 * NULL. */
void hr_ask_file(gpointer owner, const HrFileQuestion *question, HrFileChosen chosen, gpointer data,
                 GDestroyNotify free_data);

/* Says nothing of a cancellation. */
void hr_show_error(gpointer widget, const char *heading, const GError *error);
