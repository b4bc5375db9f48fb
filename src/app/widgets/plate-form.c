/* Checks each field of a figure as it is typed, and passes it on to the options. */
#include "app/widgets/plate-form.h"

#include "app/widgets/layout.h"
#include "plot/plate.h"

#define FORM_KEY "hr-plate-form"

static const struct {
    const char *option, *label, *hint;
    int column, row;
    HrPlotFlags needs;
    const char *memory; /* the key under which the session keeps it, or NULL */
} fields[] = {
    {"width", N_("Width"), N_("as in 85mm"), 0, 0, .memory = "hr-plate-width"},
    {"height", N_("Height"), N_("to suit"), 1, 0, .memory = "hr-plate-height"},
    {"font-size", N_("Size of text"), N_("in points, with mm"), 2, 0, .memory = "hr-plate-text"},
    {"title", N_("Title"), N_("none"), 0, 1},
    {"x-range", N_("Horizontal axis"), N_("as in 0:120"), 1, 1, HR_PLOT_RANGE_X},
    {"y-range", N_("Vertical axis"), N_("as in 0:120"), 2, 1, HR_PLOT_RANGE_Y},
};

typedef struct {
    HrSession *session;
    HrOptions *options;
    GtkWidget *entries[G_N_ELEMENTS(fields)]; /* NULL for an axis that the plot lacks */
    GtkWidget *problem;
} Form;

static void form_free(gpointer data)
{
    g_object_unref(((Form *)data)->session);
    g_free(data);
}

static void read_fields(GtkWidget *grid)
{
    Form *form = g_object_get_data(G_OBJECT(grid), FORM_KEY);
    g_autoptr(GError) error = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (!form->entries[i])
            continue;
        g_autofree char *text =
            g_strstrip(g_strdup(gtk_entry_get_text(GTK_ENTRY(form->entries[i]))));
        gboolean valid = hr_options_set(form->options, fields[i].option, *text ? text : NULL,
                                        error ? NULL : &error);
        hr_widget_set_class(form->entries[i], "error", !valid);
        if (valid && fields[i].memory)
            g_object_set_data_full(G_OBJECT(form->session), fields[i].memory,
                                   *text ? g_steal_pointer(&text) : NULL, g_free);
    }
    gtk_label_set_text(GTK_LABEL(form->problem), error ? error->message : "");
    GtkWidget *dialog = gtk_widget_get_ancestor(grid, GTK_TYPE_DIALOG);
    if (dialog)
        gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog), GTK_RESPONSE_ACCEPT, !error);
}

static GtkWidget *add_field(GtkWidget *grid, const Form *form, const HrPlotKind *kind, gsize i)
{
    const char *text = hr_options_text(form->options, fields[i].option);
    if (fields[i].memory && g_object_get_data(G_OBJECT(form->session), fields[i].memory))
        text = g_object_get_data(G_OBJECT(form->session), fields[i].memory);
    gboolean time = fields[i].needs == HR_PLOT_RANGE_X && kind->flags & HR_PLOT_TIME;
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", text ? text : "", "placeholder-text",
                                    time ? _("as in 1s:1.5s") : _(fields[i].hint), "width-chars",
                                    16, "activates-default", TRUE, NULL);
    hr_widget_set_label(entry, _(fields[i].label));
    g_signal_connect_swapped(entry, "changed", G_CALLBACK(read_fields), grid);

    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", _(fields[i].label), "xalign", 1.0f,
                                    "mnemonic-widget", entry, NULL);
    hr_widget_add_class(label, "dim-label");
    gtk_grid_attach(GTK_GRID(grid), label, 2 * fields[i].column, fields[i].row, 1, 1);
    gtk_grid_attach(GTK_GRID(grid), entry, 2 * fields[i].column + 1, fields[i].row, 1, 1);
    return entry;
}

GtkWidget *hr_plate_form_new(HrSession *session, const HrPlotKind *kind, HrOptions *options)
{
    GtkWidget *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 8, NULL);
    Form *form = g_new(Form, 1);
    *form = (Form){g_object_ref(session), options, .problem = hr_label_new("", "error")};
    g_object_set_data_full(G_OBJECT(grid), FORM_KEY, form, form_free);
    hr_options_declare(options, hr_plate_options);

    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        if ((kind->flags & fields[i].needs) == fields[i].needs)
            form->entries[i] = add_field(grid, form, kind, i);
    gtk_label_set_max_width_chars(GTK_LABEL(form->problem), 1);
    gtk_grid_attach(GTK_GRID(grid), form->problem, 0, 2, 6, 1);
    read_fields(grid);
    gtk_widget_show_all(grid);
    return grid;
}
