/* Checking and editing which counter measures which memory controller. */
#include "app/dialogs.h"
#include "app/widgets/layout.h"
#include "app/wizard/wizard.h"
#include "platform/mapping-file.h"
#include "platform/topology.h"

#define SOCKETS_KEY "hr-sockets"

#define HR_TYPE_MAPPING_EDITOR (hr_mapping_editor_get_type())
G_DECLARE_FINAL_TYPE(HrMappingEditor, hr_mapping_editor, HR, MAPPING_EDITOR, GtkBox)

struct _HrMappingEditor {
    GtkBox parent;
    HrCounterList *counters;
    GtkWidget *share_box, *share_entry, *question_box, *notices;

    HrWizard *wizard;
    HrPlan *plan;
};

G_DEFINE_TYPE(HrMappingEditor, hr_mapping_editor, GTK_TYPE_BOX)

static void on_edited(HrMappingEditor *self)
{
    /* Sockets that the user sees and edits must not be regrouped behind the list. */
    self->plan->mapping->sockets_stated |= !self->plan->mapping->doubt;
    gtk_widget_set_visible(self->share_box, hr_mapping_needs_write_share(self->plan->mapping));
    hr_plan_changed(self->plan);
    hr_wizard_update(self->wizard);
}

static void on_share_changed(HrMappingEditor *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    g_autofree char *text = g_strdup(gtk_entry_get_text(GTK_ENTRY(self->share_entry)));
    char *end;
    double percent = g_ascii_strtod(g_strdelimit(text, ",", '.'), &end);
    gboolean valid = end != text && !end[strspn(end, " %")] && percent >= 0 && percent <= 100;
    self->plan->mapping->write_share = valid ? percent / 100 : NAN;
    gtk_entry_set_icon_from_icon_name(GTK_ENTRY(self->share_entry), GTK_ENTRY_ICON_SECONDARY,
                                      valid || !*text ? NULL : "dialog-warning-symbolic");
    on_edited(self);
}

/* Takes the mapping, or reports the error if there is none. */
static void replace_mapping(HrWizard *wizard, HrMapping *mapping, const GError *error)
{
    HrPlan *plan = hr_wizard_plan(wizard);
    if (!mapping) {
        hr_show_error(wizard, _("The mapping was not changed"), error);
        return;
    }
    g_autoptr(HrMapping) before = plan->mapping;
    plan->mapping = mapping;
    hr_plan_changed(plan);
    hr_wizard_reload(wizard);
}

/* A NULL path gives what the built-in rules say. */
static void load_mapping(gpointer wizard, const char *path, gpointer data)
{
    g_autoptr(GError) error = NULL;
    HrMapping *mapping =
        hr_mapping_new(hr_wizard_plan(wizard)->recording->input->counters, path, &error);
    replace_mapping(wizard, mapping, error);
}

static void apply_topology(gpointer wizard, const char *path, gpointer data)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(HrTopology) topology = hr_topology_read(path, &error);
    g_autoptr(HrMapping) mapping = hr_mapping_copy(hr_wizard_plan(wizard)->mapping);
    gboolean applied = topology && hr_topology_apply(topology, mapping, &error);
    replace_mapping(wizard, applied ? g_steal_pointer(&mapping) : NULL, error);
}

static void save_mapping(gpointer wizard, const char *path, gpointer data)
{
    const HrPlan *plan = hr_wizard_plan(wizard);
    g_autoptr(GError) error = NULL;
    if (!hr_mapping_save(plan->mapping, path, plan->recording->input->files, &error))
        hr_show_error(wizard, _("The file was not saved"), error);
}

static void ask(HrMappingEditor *self, GtkFileChooserAction action, const char *title,
                HrFileChosen chosen)
{
    g_autofree char *folder = hr_results_folder(self->plan->recording->input);
    HrFileQuestion question = {action, title, folder, "mapping.xml", _("XML files"), "*.xml"};
    hr_ask_file(self->wizard, &question, chosen, NULL, NULL);
}

static void on_load(HrMappingEditor *self)
{
    ask(self, GTK_FILE_CHOOSER_ACTION_OPEN, _("Load a Mapping"), load_mapping);
}

static void on_save(HrMappingEditor *self)
{
    ask(self, GTK_FILE_CHOOSER_ACTION_SAVE, _("Save the Mapping"), save_mapping);
}

static void on_topology(HrMappingEditor *self)
{
    ask(self, GTK_FILE_CHOOSER_ACTION_OPEN, _("Choose an hwloc Topology"), apply_topology);
}

static void on_reset(HrMappingEditor *self)
{
    load_mapping(self->wizard, NULL, NULL);
}

static void hr_mapping_editor_class_init(HrMappingEditorClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    g_type_ensure(HR_TYPE_COUNTER_LIST);
    gtk_widget_class_set_template_from_resource(widget, HR_UI("mapping-page"));
    gtk_widget_class_bind_template_child(widget, HrMappingEditor, counters);
    gtk_widget_class_bind_template_child(widget, HrMappingEditor, share_box);
    gtk_widget_class_bind_template_child(widget, HrMappingEditor, share_entry);
    gtk_widget_class_bind_template_child(widget, HrMappingEditor, question_box);
    gtk_widget_class_bind_template_child(widget, HrMappingEditor, notices);
    gtk_widget_class_bind_template_callback(widget, on_edited);
    gtk_widget_class_bind_template_callback(widget, on_share_changed);
    gtk_widget_class_bind_template_callback(widget, on_load);
    gtk_widget_class_bind_template_callback(widget, on_save);
    gtk_widget_class_bind_template_callback(widget, on_topology);
    gtk_widget_class_bind_template_callback(widget, on_reset);
}

static void hr_mapping_editor_init(HrMappingEditor *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static void on_sockets_answered(GtkWidget *button, HrWizard *wizard)
{
    HrMapping *mapping = hr_mapping_copy(hr_wizard_plan(wizard)->mapping);
    hr_mapping_state_sockets(mapping,
                             GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), SOCKETS_KEY)));
    replace_mapping(wizard, mapping, NULL);
}

/* A button for each number of sockets that the counters' CPUs can make up. A sum names no CPUs, and
 * gets the numbers that nodes are built with. */
static GtkWidget *sockets_question(HrWizard *wizard, const HrMapping *mapping)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10);
    gtk_box_pack_start(
        GTK_BOX(row),
        hr_label_new(mapping->doubt
                         ? mapping->doubt
                         : _("These counters add up the sockets of a node. How many does it have?"),
                     NULL),
        TRUE, TRUE, 0);
    g_autoptr(GArray) cpus = hr_mapping_cpus(mapping);
    for (guint clusters = HR_MAX_CLUSTERS; clusters > 0; clusters--) {
        guint n = mapping->doubt ? cpus->len / clusters : 1u << (HR_MAX_CLUSTERS - clusters);
        if (mapping->doubt && n * clusters != cpus->len)
            continue;
        g_autofree char *label = g_strdup_printf(ngettext("%u Socket", "%u Sockets", n), n);
        GtkWidget *button = gtk_button_new_with_label(label);
        gtk_widget_set_valign(button, GTK_ALIGN_CENTER);
        g_object_set_data(G_OBJECT(button), SOCKETS_KEY, GUINT_TO_POINTER(n));
        g_signal_connect(button, "clicked", G_CALLBACK(on_sockets_answered), wizard);
        gtk_container_add(GTK_CONTAINER(row), button);
    }
    hr_widget_add_class(row, "warning-card");
    gtk_widget_show_all(row);
    return row;
}

static GtkWidget *create(HrWizard *wizard)
{
    HrMappingEditor *self = g_object_new(HR_TYPE_MAPPING_EDITOR, NULL);
    self->wizard = wizard;
    self->plan = hr_wizard_plan(wizard);

    const HrMapping *mapping = self->plan->mapping;
    g_autofree char *share = g_strdup_printf("%g", 100 * mapping->write_share);
    gtk_entry_set_text(GTK_ENTRY(self->share_entry), isnan(mapping->write_share) ? "" : share);
    gtk_widget_set_visible(self->share_box, hr_mapping_needs_write_share(mapping));
    hr_counter_list_show(self->counters, self->plan);
    hr_notices_show(self->notices, mapping->notices);
    if (mapping->doubt || !hr_mapping_check_sum(mapping, NULL))
        gtk_container_add(GTK_CONTAINER(self->question_box), sockets_question(wizard, mapping));
    return GTK_WIDGET(self);
}

static char *obstacle(HrWizard *wizard)
{
    const HrPlan *plan = hr_wizard_plan(wizard);
    if (plan->mapping->doubt || !hr_mapping_check_sum(plan->mapping, NULL))
        return g_strdup(_("Say how many sockets a node has."));
    g_autoptr(GError) error = NULL;
    return hr_mapping_check(plan->mapping, &error) ? NULL : g_strdup(error->message);
}

const HrWizardPage hr_mapping_page = {N_("Memory controllers"),
                                      N_("What does each counter measure?"), create, obstacle};
