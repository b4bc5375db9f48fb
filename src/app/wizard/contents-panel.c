#include "app/wizard/contents-panel.h"

#include "analysis/area.h"
#include "app/widgets/layout.h"

struct _HrContentsPanel {
    HrPanel parent;
    GtkWidget *grid;
};

G_DEFINE_FINAL_TYPE(HrContentsPanel, hr_contents_panel, HR_TYPE_PANEL)

/* Each analysis is judged by one of its tables. */
static const struct {
    const char *table, *title;
} analyses[] = {
    {"sockets", N_("Memory bandwidth and stress")},
    {"mpi", N_("MPI calls and waiting")},
    {"computations", N_("The code between MPI calls")},
    {"functions", N_("User functions")},
    {"lines", N_("Source lines")},
    {"objects", N_("Memory objects")},
};

/* Per analysis, why the trace cannot feed it, or NULL. */
static gpointer hr_contents_panel_build(const HrQuery *query, const char *name, GError **error)
{
    g_autoptr(HrQuery) instant = hr_query_copy(query);
    hr_query_select(instant, &(HrSelection){0, 1});

    GPtrArray *lacks = g_ptr_array_new_with_free_func(g_free);
    for (gsize i = 0; i < G_N_ELEMENTS(analyses); i++) {
        g_autoptr(GError) lack = NULL;
        g_autoptr(HrTable) table = hr_query_table(instant, analyses[i].table, &lack);
        g_ptr_array_add(lacks, table ? NULL : g_strdup(lack->message));
    }
    return lacks;
}

static void hr_contents_panel_show(HrPanel *panel, gpointer result)
{
    g_autoptr(GPtrArray) lacks = result;
    GtkGrid *grid = GTK_GRID(HR_CONTENTS_PANEL(panel)->grid);
    for (guint i = 0; i < lacks->len; i++) {
        const char *lack = lacks->pdata[i];
        GtkWidget *cells[] = {
            gtk_image_new_from_icon_name(lack ? "list-remove-symbolic" : "object-select-symbolic",
                                         GTK_ICON_SIZE_MENU),
            hr_label_new(_(analyses[i].title), NULL),
            hr_label_new(lack ? lack : _("Found"), "dim-label"),
        };
        hr_widget_add_class(cells[0], lack ? "dim-label" : "found");
        gtk_label_set_line_wrap(GTK_LABEL(cells[1]), FALSE);
        for (gsize column = 0; column < G_N_ELEMENTS(cells); column++) {
            g_object_set(cells[column], "visible", TRUE, "valign", GTK_ALIGN_START, NULL);
            gtk_grid_attach(grid, cells[column], column, i, 1, 1);
        }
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
    self->grid =
        g_object_new(GTK_TYPE_GRID, "row-spacing", 8, "column-spacing", 14, "margin", 12, NULL);
    hr_widget_add_class(GTK_WIDGET(self), "card");
}

GtkWidget *hr_contents_panel_new(HrSession *session)
{
    HrContentsPanel *self = g_object_new(HR_TYPE_CONTENTS_PANEL, NULL);
    hr_panel_start(HR_PANEL(self), session, "contents", self->grid);
    hr_panel_set_title(GTK_WIDGET(self), _("What it can show"));
    return GTK_WIDGET(self);
}
