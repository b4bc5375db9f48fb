/* Any table, by its name in the list of features. Clicking a row selects its evidence in the other
 * views, and a double click opens its source.
 *
 * Signals:
 *   "picked" (const HrTable *table, guint row)   when the user picks a row */
#pragma once

#include "app/widgets/panel.h"
#include "base/table.h"

#define HR_TYPE_TABLE_PANEL (hr_table_panel_get_type())
G_DECLARE_FINAL_TYPE(HrTablePanel, hr_table_panel, HR, TABLE_PANEL, HrPanel)

GtkWidget *hr_table_panel_new(HrSession *session, const char *name);

/* Makes it as tall as its rows, up to a limit, for a short table in a box or a scrolling page. */
void hr_table_panel_fit(GtkWidget *panel);
/* The same without a limit, for one whose rows are few whatever the run. */
void hr_table_panel_fit_all(GtkWidget *panel);

/* Shows a sentence made from the table above its rows. */
typedef char *(*HrTableSentence)(const HrTable *table);
void hr_table_panel_set_sentence(GtkWidget *panel, HrTableSentence sentence);

/* Shows only the column "text" of the first row, with its first line set as a verdict. */
void hr_table_panel_as_verdict(GtkWidget *panel);

/* Puts these columns first and keeps them in sight, for a table that is wider than its room. Those
 * after a "" only come next. The list is static and NULL-terminated. */
void hr_table_panel_put_first(GtkWidget *panel, const char *const *columns);

/* What a single click on a row does to the source pane. */
typedef enum {
    HR_SOURCE_MOVES, /* if it is open; the default */
    HR_SOURCE_OPENS, /* unless the user has closed it */
    HR_SOURCE_STAYS,
} HrSourceRole;

void hr_table_panel_set_role(GtkWidget *panel, HrSourceRole role);

/* Leaves out the notices that another table panel in sight shows. */
void hr_table_panel_defer_notices(GtkWidget *panel, GtkWidget *other);

/* Has picking a row set an option to that row's text in `column`, for a panel of details. */
void hr_table_panel_bind(GtkWidget *panel, const char *column, const char *option);

/* Has another class of panel export the table that has the panel's name. */
void hr_panel_class_export_table(HrPanelClass *class);
