/* Where the Paraver trace goes, and what it holds. */
#include "app/dialogs.h"
#include "app/widgets/layout.h"
#include "app/wizard/wizard.h"

#include <glib/gstdio.h>

#define HR_TYPE_OUTPUT_FORM (hr_output_form_get_type())
G_DECLARE_FINAL_TYPE(HrOutputForm, hr_output_form, HR, OUTPUT_FORM, GtkBox)

struct _HrOutputForm {
    GtkBox parent;
    GtkToggleButton *write_check, *channel_radio, *original_check, *threads_check;
    GtkEntry *path_entry;
    GtkLabel *path_note;

    HrWizard *wizard; /* NULL until the form is filled in */
};

G_DEFINE_TYPE(HrOutputForm, hr_output_form, GTK_TYPE_BOX)

static void show_consequences(HrOutputForm *self, const HrOutput *output)
{
    g_autofree char *name = g_filename_display_basename(output->path);
    g_autofree char *note =
        g_strdup_printf(g_file_test(output->path, G_FILE_TEST_EXISTS)
                            ? _("%s exists, and will be replaced with its labels and views.")
                            : _("%s gets its labels and ready-made views beside it."),
                        name);
    gtk_label_set_text(self->path_note, note);
    gtk_widget_set_sensitive(GTK_WIDGET(self->original_check), !output->thread_stress);
}

static void on_toggled(HrOutputForm *self)
{
    if (!self->wizard)
        return;
    HrOutput *output = hr_wizard_output(self->wizard);
    output->write = gtk_toggle_button_get_active(self->write_check);
    output->per_channel = gtk_toggle_button_get_active(self->channel_radio);
    output->thread_stress = gtk_toggle_button_get_active(self->threads_check);
    if (output->thread_stress)
        gtk_toggle_button_set_active(self->original_check, TRUE);
    output->keep_original = gtk_toggle_button_get_active(self->original_check);
    show_consequences(self, output);
    hr_wizard_update(self->wizard);
}

/* A relative name starts from the default folder, which the user can see, and not from wherever
 * the program was started. */
static void on_typed(HrOutputForm *self)
{
    if (!self->wizard)
        return;
    const HrInput *input = hr_wizard_plan(self->wizard)->recording->input;
    const char *text = gtk_entry_get_text(self->path_entry);
    g_autofree char *folder = hr_results_folder(input);
    g_autofree char *path = g_str_has_prefix(text, "~/")
                                ? g_build_filename(g_get_home_dir(), text + 2, NULL)
                            : g_path_is_absolute(text) ? g_strdup(text)
                                                       : g_build_filename(folder, text, NULL);
    hr_output_set_path(hr_wizard_output(self->wizard), input, path);
    on_toggled(self);
}

static void show_output(HrOutputForm *self, HrWizard *wizard)
{
    const HrOutput *output = hr_wizard_output(wizard);
    g_autofree char *path = g_filename_display_name(output->path);
    self->wizard = NULL;
    gtk_entry_set_text(self->path_entry, path);
    gtk_toggle_button_set_active(self->write_check, output->write);
    gtk_toggle_button_set_active(self->channel_radio, output->per_channel);
    gtk_toggle_button_set_active(self->original_check, output->keep_original);
    gtk_toggle_button_set_active(self->threads_check, output->thread_stress);
    show_consequences(self, output);
    self->wizard = wizard;
}

static void on_chosen(gpointer form, const char *path, gpointer data)
{
    HrOutputForm *self = form;
    hr_output_set_path(hr_wizard_output(self->wizard),
                       hr_wizard_plan(self->wizard)->recording->input, path);
    show_output(self, self->wizard);
    hr_wizard_update(self->wizard);
}

static void on_browse(HrOutputForm *self)
{
    const char *output = hr_wizard_output(self->wizard)->path;
    g_autofree char *folder = g_path_get_dirname(output);
    g_autofree char *name = g_filename_display_basename(output);
    HrFileQuestion question = {GTK_FILE_CHOOSER_ACTION_SAVE, _("Where to Write the Paraver Trace"),
                               folder, name};
    hr_ask_file(self, &question, on_chosen, NULL, NULL);
}

static void hr_output_form_class_init(HrOutputFormClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, HR_UI("output-page"));
    gtk_widget_class_bind_template_child(widget, HrOutputForm, write_check);
    gtk_widget_class_bind_template_child(widget, HrOutputForm, channel_radio);
    gtk_widget_class_bind_template_child(widget, HrOutputForm, original_check);
    gtk_widget_class_bind_template_child(widget, HrOutputForm, threads_check);
    gtk_widget_class_bind_template_child(widget, HrOutputForm, path_entry);
    gtk_widget_class_bind_template_child(widget, HrOutputForm, path_note);
    gtk_widget_class_bind_template_callback(widget, on_toggled);
    gtk_widget_class_bind_template_callback(widget, on_typed);
    gtk_widget_class_bind_template_callback(widget, on_browse);
}

static void hr_output_form_init(HrOutputForm *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static GtkWidget *create(HrWizard *wizard)
{
    HrOutputForm *self = g_object_new(HR_TYPE_OUTPUT_FORM, NULL);
    show_output(self, wizard);
    return GTK_WIDGET(self);
}

static char *obstacle(HrWizard *wizard)
{
    const HrOutput *output = hr_wizard_output(wizard);
    g_autofree char *folder = g_path_get_dirname(output->path);
    g_autofree char *name = g_filename_display_name(folder);
    if (!output->write)
        return NULL;
    if (g_str_equal(output->path, hr_wizard_plan(wizard)->recording->input->path))
        return g_strdup(_("That is the trace itself. Choose another name."));
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return g_strdup_printf(_("There is no folder %s."), name);
    if (g_access(folder, W_OK | X_OK) != 0)
        return g_strdup_printf(_("You cannot write in %s. Choose another folder."), name);
    return NULL;
}

const HrWizardPage hr_output_page = {N_("Output"), N_("What should Paraver get?"), create,
                                     obstacle};
