/* The frame of a view: a row of controls over its content or, when the trace cannot feed the view,
 * the message that says how to record what is missing. */
#pragma once

#include <gtk/gtk.h>

#define HR_TYPE_PAGE (hr_page_get_type())
G_DECLARE_FINAL_TYPE(HrPage, hr_page, HR, PAGE, GtkBox)

GtkWidget *hr_page_new(void);

/* Any widget; they wrap when the window is narrow. */
void hr_page_add_control(GtkWidget *page, GtkWidget *control);

/* `lead` is a panel somewhere in `content`, or NULL. While it fails with HR_ERROR_MISSING or
 * HR_ERROR_CHOICE, its message takes the whole page. Other panels show their own errors. */
void hr_page_set_content(GtkWidget *page, GtkWidget *content, GtkWidget *lead);

/* Gives that message another heading (or NULL), and a button for an action of the window, such as
 * "win.compare" (choose a second trace) or "win.setup" (back to the wizard). */
void hr_page_set_remedy(GtkWidget *page, const char *heading, const char *label,
                        const char *action);
