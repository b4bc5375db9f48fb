/* Tests each analysis's needs against the run, and lists the outcome. */
#include "app/wizard/wizard.h"

#include "app/widgets/layout.h"

struct _HrContentsPanel {
    HrPanel parent;
    GtkWidget *lines;
};

G_DEFINE_TYPE(HrContentsPanel, hr_contents_panel, HR_TYPE_PANEL)

static const struct {
    HrNeeds needs;
    const char *title;
} analyses[] = {
    {HR_NEED_TRAFFIC, N_("Memory bandwidth and stress")},
    {HR_NEED_CALLS, N_("MPI calls and waiting")},
    {HR_NEED_COMPUTING, N_("The code between MPI calls")},
    {HR_NEED_FUNCTIONS, N_("User functions")},
    {HR_NEED_SAMPLES, N_("Source lines")},
    {HR_NEED_ACCESSES, N_("Memory objects")},
};

/* Per analysis, why the trace cannot feed it, or NULL. */
static gpointer hr_contents_panel_build(const HrQuery *query, const char *name, GError **error)
{
    GPtrArray *lacks = g_ptr_array_new_with_free_func(g_free);
    for (gsize i = 0; i < G_N_ELEMENTS(analyses); i++) {
        g_autoptr(GError) lack = NULL;
        gboolean found = hr_query_require(query, analyses[i].needs, &lack);
        g_ptr_array_add(lacks, found ? NULL : g_strdup(lack->message));
    }
    return lacks;
}

static void hr_contents_panel_show(HrPanel *panel, gpointer result)
{
    g_autoptr(GPtrArray) lacks = result;
    for (guint i = 0; i < lacks->len; i++) {
        const char *lack = lacks->pdata[i];
        GtkWidget *mark = gtk_image_new_from_icon_name(
            lack ? "list-remove-symbolic" : "object-select-symbolic", GTK_ICON_SIZE_MENU);
        hr_widget_add_class(mark, lack ? "dim-label" : "found");

        GtkWidget *name = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
        gtk_container_add(GTK_CONTAINER(name), mark);
        gtk_container_add(GTK_CONTAINER(name), gtk_label_new(_(analyses[i].title)));
        hr_column_add_pair(HR_CONTENTS_PANEL(panel)->lines, name,
                           hr_label_new(lack ? lack : _("Found"), "dim-label"));
    }
}

static void hr_contents_panel_class_init(HrContentsPanelClass *class)
{
    HrPanelClass *panel = HR_PANEL_CLASS(class);
    panel->build = hr_contents_panel_build;
    panel->free = (GDestroyNotify)g_ptr_array_unref;
    panel->show = hr_contents_panel_show;
}

static void hr_contents_panel_init(HrContentsPanel *self)
{
    self->lines = hr_column_new(8, 12);
    hr_widget_add_class(GTK_WIDGET(self), "card");
}

GtkWidget *hr_contents_panel_new(HrSession *session)
{
    HrContentsPanel *self = g_object_new(HR_TYPE_CONTENTS_PANEL, NULL);
    hr_panel_start(HR_PANEL(self), session, "contents", self->lines);
    hr_panel_set_title(GTK_WIDGET(self), _("What it can show"));
    return GTK_WIDGET(self);
}
