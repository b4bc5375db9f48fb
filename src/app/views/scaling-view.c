/* The Scaling view: several runs of one program, by rising size. */
#include "analysis/scaling/study.h"
#include "app/view.h"

#define SHOWN_KEY "hr-shown"

/* The window gets other results if the run opens, so this menu goes back to the one it is for. */
static void on_run_chosen(GtkComboBox *menu)
{
    const char *shown = g_object_get_data(G_OBJECT(menu), SHOWN_KEY);
    g_autofree char *path = g_strdup(gtk_combo_box_get_active_id(menu));
    if (!path || g_str_equal(path, shown))
        return;
    gtk_combo_box_set_active_id(menu, shown);
    g_action_group_activate_action(gtk_widget_get_action_group(GTK_WIDGET(menu), "win"), "turn-to",
                                   g_variant_new_bytestring(path));
}

static GtkWidget *run_menu_new(const HrQuery *query)
{
    GtkWidget *menu = gtk_combo_box_text_new();
    guint n = query->study->len;
    HrStudyRun *members = hr_study_runs_new(query);
    for (guint i = 0; i < n; i++) {
        g_autofree char *title = g_strdup_printf("%s · %s", members[i].size, members[i].name);
        gtk_combo_box_text_append(GTK_COMBO_BOX_TEXT(menu), members[i].run->input->path, title);
    }
    hr_study_runs_free(members, n);

    g_autoptr(GList) cells = gtk_cell_layout_get_cells(GTK_CELL_LAYOUT(menu));
    g_object_set(cells->data, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", 24, NULL);
    gtk_combo_box_set_popup_fixed_width(GTK_COMBO_BOX(menu), FALSE);
    gtk_combo_box_set_active_id(GTK_COMBO_BOX(menu), query->run->input->path);
    g_object_set_data_full(G_OBJECT(menu), SHOWN_KEY, g_strdup(query->run->input->path), g_free);
    g_signal_connect(menu, "changed", G_CALLBACK(on_run_chosen), NULL);
    return hr_control_labelled(_("Other views show"), menu);
}

static GtkWidget *table_new(HrSession *session, const char *name, GtkWidget *summary)
{
    GtkWidget *table = hr_table_panel_new(session, name);
    hr_table_panel_defer_notices(table, summary);
    return table;
}

static GtkWidget *create(HrSession *session)
{
    static const HrChoice kinds[] = {
        {"auto", N_("Detected")}, {"strong", N_("Strong")}, {"weak", N_("Weak")}, {NULL}};
    static const char *const first[] = {"ranks", "threads", "trace", NULL};
    GtkWidget *summary = hr_table_panel_new(session, "scaling-summary");
    hr_table_panel_as_verdict(summary);
    hr_panel_add_control(summary,
                         g_object_new(GTK_TYPE_BUTTON, "visible", TRUE, "label", _("Add a Run…"),
                                      "action-name", "win.add-run", NULL));

    GtkWidget *tabs = hr_tabs_new();
    hr_tabs_add(tabs, _("Speed-up and factors"),
                hr_split_new(GTK_ORIENTATION_HORIZONTAL,
                             hr_plot_panel_new(session, "scaling-speedup"),
                             hr_plot_panel_new(session, "scaling-factors"), 0.48));
    GtkWidget *runs = table_new(session, "scaling", summary);
    hr_table_panel_put_first(runs, first);
    hr_tabs_add(tabs, _("Runs"), runs);
    hr_tabs_add(tabs, _("Code that does not scale"), table_new(session, "scaling-code", summary));
    hr_tabs_add(tabs, _("On the curves"), hr_plot_panel_new(session, "scaling-curves"));
    GtkWidget *column = hr_column_new(0, 0);
    gtk_box_pack_start(GTK_BOX(column), summary, FALSE, FALSE, 0);
    gtk_box_pack_start(GTK_BOX(column), tabs, TRUE, TRUE, 0);

    GtkWidget *page = hr_page_new();
    hr_page_add_control(page, hr_control_choice(session, "scaling", NULL, kinds));
    hr_page_add_control(page, hr_control_switch(session, "with-startup", NULL));
    if (hr_session_query(session)->study)
        hr_page_add_control(page, run_menu_new(hr_session_query(session)));
    hr_page_set_content(page, column, summary);
    hr_page_set_remedy(page, _("Drop more runs here"), _("Add a Run…"), "win.add-run");
    return page;
}

const HrViewKind hr_scaling_view = {"scaling", N_("Scaling"), create};
