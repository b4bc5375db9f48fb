/* A page that holds only a message: something is missing, or failed. */
#pragma once

#include <gtk/gtk.h>

#define HR_TYPE_MESSAGE (hr_message_get_type())
G_DECLARE_FINAL_TYPE(HrMessage, hr_message, HR, MESSAGE, GtkScrolledWindow)

/* Without a heading there is no icon either. */
void hr_message_set(HrMessage *message, const char *heading, const char *text);

/* Adds a button for a detailed action name. */
void hr_message_add_button(HrMessage *message, const char *label, const char *action);
