/* Labelled controls that set one of the session's options and follow it. At its default value, a
 * control leaves the option unset. Labels are translated by the caller, or NULL for the
 * option's hr_control_title(). */
#pragma once

#include "app/session.h"

#include <gtk/gtk.h>

typedef struct {
    const char *value;
    const char *title; /* marked with N_() */
} HrChoice;

/* `choices` ends with a NULL value, starts with the default, and is copied. */
GtkWidget *hr_control_choice(HrSession *session, const char *option, const char *label,
                             const HrChoice *choices);

GtkWidget *hr_control_switch(HrSession *session, const char *option, const char *label);

/* It shows as many decimals as `step` has. */
GtkWidget *hr_control_number(HrSession *session, const char *option, const char *label, double min,
                             double max, double step, double fallback);

/* Applied on Enter and when the focus leaves. */
GtkWidget *hr_control_text(HrSession *session, const char *option, const char *label,
                           const char *placeholder);

/* Any widget, with a label like theirs. */
GtkWidget *hr_control_labelled(const char *text, GtkWidget *widget);
