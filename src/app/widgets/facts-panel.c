#include "app/widgets/facts-panel.h"

#include "analysis/area.h"
#include "app/widgets/layout.h"
#include "app/widgets/table-panel.h"

#define ANALYSED "analysed"

struct _HrFactsPanel {
    HrPanel parent;
    GtkWidget *grid, *notices;
};

G_DEFINE_FINAL_TYPE(HrFactsPanel, hr_facts_panel, HR_TYPE_PANEL)

static gpointer hr_facts_panel_build(const HrQuery *query, const char *name, GError **error)
{
    HrTable *table = hr_query_table(query, name, error);
    g_autoptr(HrNotices) notices = hr_query_get(query, ANALYSED, NULL)
                                       ? hr_run_notices(query->run)
                                       : g_ptr_array_ref(query->run->recording->notices);
    if (table)
        hr_notices_extend(table->notices, notices);
    return table;
}

static void hr_facts_panel_show(HrPanel *panel, gpointer result)
{
    HrFactsPanel *self = HR_FACTS_PANEL(panel);
    g_autoptr(HrTable) table = result;
    hr_container_clear(self->grid);
    for (gsize row = 0; row < table->n_rows; row++) {
        GtkWidget *name = hr_label_new(hr_table_text(table, row, "fact"), "dim-label");
        GtkWidget *value = hr_label_new(hr_table_text(table, row, "value"), NULL);
        g_object_set(name, "wrap", FALSE, "valign", GTK_ALIGN_START, NULL);
        g_object_set(value, "selectable", TRUE, "can-focus", FALSE, NULL);
        gtk_grid_attach(GTK_GRID(self->grid), name, 0, row, 1, 1);
        gtk_grid_attach(GTK_GRID(self->grid), value, 1, row, 1, 1);
    }
    hr_notices_show(self->notices, table->notices);
    hr_panel_describe(panel, table->title, NULL);
}

static void hr_facts_panel_class_init(HrFactsPanelClass *class)
{
    HrPanelClass *panel = HR_PANEL_CLASS(class);
    panel->build = hr_facts_panel_build;
    panel->free = (GDestroyNotify)hr_table_free;
    panel->show = hr_facts_panel_show;
    hr_panel_class_export_table(panel);
}

static void hr_facts_panel_init(HrFactsPanel *self)
{
    self->grid =
        g_object_new(GTK_TYPE_GRID, "visible", TRUE, "row-spacing", 5, "column-spacing", 24, NULL);
    self->notices = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    hr_widget_add_class(GTK_WIDGET(self), "card");
}

GtkWidget *hr_facts_panel_new(HrSession *session, gboolean analysed)
{
    HrFactsPanel *self = g_object_new(HR_TYPE_FACTS_PANEL, NULL);
    GtkWidget *body = hr_column_new(12, 12);
    gtk_container_add(GTK_CONTAINER(body), self->grid);
    gtk_container_add(GTK_CONTAINER(body), self->notices);
    hr_panel_start(HR_PANEL(self), session, "facts", body);
    hr_panel_set_option(GTK_WIDGET(self), ANALYSED, analysed ? "true" : NULL);
    return GTK_WIDGET(self);
}
