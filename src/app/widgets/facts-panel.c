/* Shows the table `facts` as pairs of labels. */
#include "app/widgets/panel.h"

#include "app/widgets/layout.h"
#include "app/widgets/table-panel.h"
#include "base/notice-weight.h"

#define ANALYSED "analysed"

struct _HrFactsPanel {
    HrPanel parent;
    GtkWidget *lines, *notices;
    gboolean analysed;
};

G_DEFINE_TYPE(HrFactsPanel, hr_facts_panel, HR_TYPE_PANEL)

static gpointer hr_facts_panel_build(const HrQuery *query, const char *name, GError **error)
{
    HrTable *table = hr_query_table(query, name, error);
    g_autoptr(HrNotices) notices = hr_query_get(query, ANALYSED)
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
    hr_container_clear(self->lines);
    for (gsize row = 0; row < table->n_rows; row++) {
        if (!self->analysed && g_str_equal(hr_table_text(table, row, "key"), "platform"))
            continue;
        GtkWidget *name = hr_label_new(hr_table_text(table, row, "fact"), "dim-label");
        GtkWidget *value = hr_label_new(hr_table_text(table, row, "value"), NULL);
        g_object_set(name, "wrap", FALSE, NULL);
        g_object_set(value, "selectable", TRUE, "can-focus", FALSE, NULL);
        hr_column_add_pair(self->lines, name, value);
    }
    for (guint i = table->notices->len; i-- > 0;)
        if (g_str_equal(hr_notices_get(table->notices, i)->kind, "synthetic"))
            g_ptr_array_remove_index(table->notices, i); /* the facts say so already */
    g_autoptr(HrNotices) leading = hr_notices_pick(table->notices, TRUE);
    g_autoptr(HrNotices) lesser = self->analysed ? hr_notices_pick(table->notices, FALSE) : NULL;
    hr_notices_show(self->notices, self->analysed ? leading : table->notices);
    GtkWidget *notes = hr_column_new(6, 0);
    gtk_widget_set_margin_top(notes, 6);
    hr_notices_show(notes, lesser);
    gtk_container_add(GTK_CONTAINER(self->lines), notes);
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
    self->lines = hr_column_new(5, 12);
    hr_widget_add_class(GTK_WIDGET(self), "card");
}

GtkWidget *hr_facts_panel_new(HrSession *session, GtkWidget *notices, gboolean analysed)
{
    HrFactsPanel *self = g_object_new(HR_TYPE_FACTS_PANEL, NULL);
    self->notices = notices;
    hr_widget_add_class(notices, "warning-card");
    gtk_widget_hide(notices);
    self->analysed = analysed;
    hr_panel_start(HR_PANEL(self), session, "facts", self->lines);
    hr_panel_set_option(GTK_WIDGET(self), ANALYSED, analysed ? "true" : NULL);
    return GTK_WIDGET(self);
}
