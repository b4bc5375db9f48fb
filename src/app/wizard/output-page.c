/* Where the Paraver trace goes, and what it holds. */
#include "app/dialogs.h"
#include "app/resources.h"
#include "app/wizard/wizard.h"

#include <glib/gstdio.h>

#define HR_TYPE_OUTPUT_FORM (hr_output_form_get_type())
G_DECLARE_FINAL_TYPE(HrOutputForm, hr_output_form, HR, OUTPUT_FORM, GtkBox)

struct _HrOutputForm {
    GtkBox parent;
    GtkToggleButton *write_check, *channel_radio, *original_check, *threads_check;
    GtkEntry *path_entry;
    GtkLabel *path_note;

    HrWizard *wizard; /* NULL until the form shows the plan */
};

G_DEFINE_FINAL_TYPE(HrOutputForm, hr_output_form, GTK_TYPE_BOX)

static void show_consequences(HrOutputForm *self, const HrPlan *plan)
{
    g_autofree char *name = g_filename_display_basename(plan->output);
    g_autofree char *note =
        g_strdup_printf(g_file_test(plan->output, G_FILE_TEST_EXISTS)
                            ? _("%s exists, and will be replaced with its labels and views.")
                            : _("%s gets its labels and ready-made views beside it."),
                        name);
    gtk_label_set_text(self->path_note, note);
    gtk_widget_set_sensitive(GTK_WIDGET(self->original_check), !plan->thread_stress);
}

static void on_toggled(HrOutputForm *self)
{
    if (!self->wizard)
        return;
    HrPlan *plan = hr_wizard_plan(self->wizard);
    plan->write = gtk_toggle_button_get_active(self->write_check);
    plan->per_channel = gtk_toggle_button_get_active(self->channel_radio);
    plan->thread_stress = gtk_toggle_button_get_active(self->threads_check);
    if (plan->thread_stress)
        gtk_toggle_button_set_active(self->original_check, TRUE);
    plan->keep_original = gtk_toggle_button_get_active(self->original_check);
    show_consequences(self, plan);
    hr_wizard_update(self->wizard);
}

/* A relative name starts from the default folder, which the user can see, and not from wherever
 * the program was started. */
static void on_typed(HrOutputForm *self)
{
    if (!self->wizard)
        return;
    HrPlan *plan = hr_wizard_plan(self->wizard);
    const char *text = gtk_entry_get_text(self->path_entry);
    g_autofree char *folder = hr_results_folder(plan->recording->trace);
    g_autofree char *path = g_str_has_prefix(text, "~/")
                                ? g_build_filename(g_get_home_dir(), text + 2, NULL)
                            : g_path_is_absolute(text) ? g_strdup(text)
                                                       : g_build_filename(folder, text, NULL);
    hr_plan_set_output(plan, path);
    on_toggled(self);
}

static void show_plan(HrOutputForm *self, HrWizard *wizard)
{
    const HrPlan *plan = hr_wizard_plan(wizard);
    g_autofree char *path = g_filename_display_name(plan->output);
    self->wizard = NULL;
    gtk_entry_set_text(self->path_entry, path);
    gtk_toggle_button_set_active(self->write_check, plan->write);
    gtk_toggle_button_set_active(self->channel_radio, plan->per_channel);
    gtk_toggle_button_set_active(self->original_check, plan->keep_original);
    gtk_toggle_button_set_active(self->threads_check, plan->thread_stress);
    show_consequences(self, plan);
    self->wizard = wizard;
}

static void on_chosen(gpointer form, const char *path, gpointer data)
{
    HrOutputForm *self = form;
    hr_plan_set_output(hr_wizard_plan(self->wizard), path);
    show_plan(self, self->wizard);
    hr_wizard_update(self->wizard);
}

static void on_browse(HrOutputForm *self)
{
    const char *output = hr_wizard_plan(self->wizard)->output;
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
    show_plan(self, wizard);
    return GTK_WIDGET(self);
}

static char *obstacle(const HrPlan *plan)
{
    g_autofree char *folder = g_path_get_dirname(plan->output);
    g_autofree char *name = g_filename_display_name(folder);
    if (!plan->write)
        return NULL;
    if (g_str_equal(plan->output, plan->recording->trace->path))
        return g_strdup(_("That is the trace itself. Choose another name."));
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return g_strdup_printf(_("There is no folder %s."), name);
    if (g_access(folder, W_OK | X_OK) != 0)
        return g_strdup_printf(_("You cannot write in %s. Choose another folder."), name);
    return NULL;
}

const HrWizardPage hr_output_page = {N_("Output"), N_("What should Paraver get?"), create,
                                     obstacle};
