/* The Objects view: the tables and plots of address samples. */
#include "app/view.h"
#include "base/table.h"

static const HrChoice groupings[] = {
    {"object,function", N_("Object, function")},
    {"object,line", N_("Object, line")},
    {"object,thread", N_("Object, thread")},
    {"site,object,function", N_("Allocation site, object, function")},
    {"function,object", N_("Function, object")},
    {"function,line,object", N_("Function, line, object")},
    {"line,object", N_("Line, object")},
    {"thread,object", N_("Thread, object")},
    {"band,object,function", N_("Bandwidth band, object, function")},
    {NULL},
};

/* A button that opens the source at the place in two columns of the picked row. */
typedef struct {
    HrSession *session;
    const char *file_column, *line_column;
    char *file;
    guint line;
} Opener;

static void opener_free(gpointer data)
{
    g_free(((Opener *)data)->file);
    g_free(data);
}

static void on_picked(GtkWidget *panel, const HrTable *table, guint row, GtkWidget *button)
{
    Opener *opener = g_object_get_data(G_OBJECT(button), "opener");
    g_free(opener->file);
    opener->file = g_strdup(hr_table_text(table, row, opener->file_column));
    opener->line = fmax(hr_table_number(table, row, opener->line_column), 0);
    gtk_widget_set_sensitive(button, opener->file != NULL);
}

static void on_clicked(GtkWidget *button, const Opener *opener)
{
    hr_session_show_source(opener->session, opener->file, opener->line, NULL);
}

static void add_opener(GtkWidget *panel, const char *label, const char *help, Opener opener)
{
    GtkWidget *button = gtk_button_new_with_label(label);
    Opener *kept = g_memdup2(&opener, sizeof opener);
    g_object_set(button, "visible", TRUE, "sensitive", FALSE, "relief", GTK_RELIEF_NONE,
                 "tooltip-text", help, NULL);
    g_object_set_data_full(G_OBJECT(button), "opener", kept, opener_free);
    g_signal_connect(button, "clicked", G_CALLBACK(on_clicked), kept);
    g_signal_connect_object(panel, "picked", G_CALLBACK(on_picked), button, 0);
    hr_panel_add_control(panel, button);
}

static GtkWidget *create_accesses(HrSession *session)
{
    static const char *const first[] = {"name", "latency_percent", "mean_latency_cycles",
                                        "allocation_text", NULL};
    GtkWidget *table = hr_table_panel_new(session, "accesses");
    hr_table_panel_put_first(table, first);
    hr_table_panel_bind(table, "object", "object");
    hr_table_panel_set_role(table, HR_SOURCE_OPENS);
    add_opener(table, _("Open access"), _("Show the source line with most of this row’s latency"),
               (Opener){session, "file", "line"});
    add_opener(table, _("Open allocation"), _("Show where this row’s main object is allocated"),
               (Opener){session, "allocation_file", "allocation_line"});

    GtkWidget *plots =
        hr_split_new(GTK_ORIENTATION_HORIZONTAL, hr_plot_panel_new(session, "access-latency"),
                     hr_plot_panel_new(session, "addresses"), 0.42);
    GtkWidget *page = hr_page_new();
    hr_page_add_control(page, hr_control_choice(session, "group-by", _("Group by"), groupings));
    hr_page_add_control(page,
                        hr_control_text(session, "group-by", _("or in any order"), "band,line"));
    hr_page_add_control(page, hr_control_text(session, "object", _("Plot"), _("All objects")));
    hr_page_set_content(page, hr_split_new(GTK_ORIENTATION_VERTICAL, table, plots, 0.48), table);
    return page;
}

static GtkWidget *create_sharing(HrSession *session)
{
    static const char *const first[] = {"case", "title", "object", "pairs", NULL};
    GtkWidget *table = hr_table_panel_new(session, "sharing");
    hr_table_panel_put_first(table, first);
    GtkWidget *plot = hr_plot_panel_new(session, "cache-line");
    hr_table_panel_bind(table, "case", "case");
    hr_table_panel_set_role(table, HR_SOURCE_OPENS);
    hr_panel_set_option(plot, "object", "");

    GtkWidget *page = hr_page_new();
    hr_page_set_content(page, hr_split_new(GTK_ORIENTATION_VERTICAL, table, plot, 0.4), table);
    return page;
}

static GtkWidget *create_table_page(HrSession *session, const char *name)
{
    GtkWidget *table = hr_table_panel_new(session, name);
    GtkWidget *page = hr_page_new();
    hr_page_set_content(page, table, table);
    return page;
}

static GtkWidget *create(HrSession *session)
{
    GtkWidget *fast = create_table_page(session, "fast-memory");
    hr_page_add_control(fast,
                        hr_control_text(session, "fast-memory", NULL, _("Its size, as in 16 GiB")));
    GtkWidget *tabs = hr_tabs_new();
    hr_tabs_add(tabs, _("Accesses"), create_accesses(session));
    hr_tabs_add(tabs, _("Sharing"), create_sharing(session));
    hr_tabs_add(tabs, _("Fast memory"), fast);
    hr_tabs_add(tabs, _("Memory Bound"), create_table_page(session, "memory-bound"));
    return tabs;
}

const HrViewKind hr_objects_view = {"objects", N_("Objects"), create, {"objects", "memory-bound"}};
