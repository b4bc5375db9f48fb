/* Something computed from the session's query, under a heading with an export menu. A panel is
 * rebuilt off the main thread whenever the query changes, but only while it is on screen.
 *
 * Signals:
 *   "built" (const GError *error)   after each result; `error` is NULL on success */
#pragma once

#include "app/session.h"

#include <gtk/gtk.h>

#define HR_TYPE_PANEL (hr_panel_get_type())
G_DECLARE_DERIVABLE_TYPE(HrPanel, hr_panel, HR, PANEL, GtkBox)

struct _HrPanelClass {
    GtkBoxClass parent_class;

    /* On another thread. `name` is the one given to hr_panel_start(). */
    gpointer (*build)(const HrQuery *query, const char *name, GError **error);
    GDestroyNotify free;

    /* Takes the result. */
    void (*show)(HrPanel *panel, gpointer result);

    /* The formats of its export menu, NULL-terminated, and what choosing one does; or both NULL. */
    const char *const *formats;
    void (*export)(HrPanel *panel, const char *format);

    /* What that menu's Copy does, or NULL. */
    void (*copy)(HrPanel *panel);
};

/* Sets an option for this panel alone, whatever the session's value. */
void hr_panel_set_option(GtkWidget *panel, const char *name, const char *value);

/* Replaces the heading, which is otherwise the table's or plot's title. */
void hr_panel_set_title(GtkWidget *panel, const char *title);
void hr_panel_hide_heading(GtkWidget *panel);

/* Adds a control to the heading. */
void hr_panel_add_control(GtkWidget *panel, GtkWidget *control);
/* Adds a small button next to the export menu, without showing it. */
void hr_panel_add_button(GtkWidget *panel, GtkWidget *button);

/* Keeps the panel up to date whenever `anchor` is on screen, even if the panel is not. */
void hr_panel_set_anchor(GtkWidget *panel, GtkWidget *anchor);

/* Has it show the selection that another widget shows, or with NULL the present one. */
void hr_panel_follow(GtkWidget *panel, gconstpointer widget);

/* For subclasses. */
void hr_panel_start(HrPanel *panel, HrSession *session, const char *name, GtkWidget *body);
void hr_panel_describe(HrPanel *panel, const char *title, const HrNotices *notices);
void hr_panel_set_help(HrPanel *panel, const char *help);
HrSession *hr_panel_session(HrPanel *panel);
const char *hr_panel_name(HrPanel *panel);

/* The query that the panel shows; the caller frees it. */
HrQuery *hr_panel_query(HrPanel *panel);

/* What the trace and the machine are, with the notices about them. */
#define HR_TYPE_FACTS_PANEL (hr_facts_panel_get_type())
G_DECLARE_FINAL_TYPE(HrFactsPanel, hr_facts_panel, HR, FACTS_PANEL, HrPanel)

/* The notices that change the answer go into the box `notices`, which belongs where they cannot be
 * missed. Without `analysed`, the platform is left out, and all the notices of reading the trace go
 * there. */
GtkWidget *hr_facts_panel_new(HrSession *session, GtkWidget *notices, gboolean analysed);

/* Any plot, by its name in the list of features, with zoom, pan, hover, picking and export. */
#define HR_TYPE_PLOT_PANEL (hr_plot_panel_get_type())
G_DECLARE_FINAL_TYPE(HrPlotPanel, hr_plot_panel, HR, PLOT_PANEL, HrPanel)

GtkWidget *hr_plot_panel_new(HrSession *session, const char *name);

/* Makes it as tall as the plot wants to be at its width. */
void hr_plot_panel_fit(GtkWidget *panel);

/* The time strip. It always shows the whole run, and zooms the other plots over time to what is
 * selected on it. */
GtkWidget *hr_plot_strip_new(HrSession *session);
