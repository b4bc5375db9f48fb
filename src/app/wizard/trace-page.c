/* What was found in the trace, and what is missing. */
#include "app/dialogs.h"
#include "app/widgets/layout.h"
#include "app/widgets/panel.h"
#include "app/wizard/wizard.h"
#include "platform/extrae-config.h"

/* Writes a copy of the user's extrae.xml that records the memory counters. */
typedef struct {
    GtkWidget *combo, *button, *outcome;
    GPtrArray *library;
    char *input;
} Helper;

static void helper_free(gpointer data)
{
    Helper *helper = data;
    g_ptr_array_unref(helper->library);
    g_free(helper->input);
    g_free(helper);
}

static const HrPlatform *chosen_platform(const Helper *helper)
{
    return helper->library->pdata[gtk_combo_box_get_active(GTK_COMBO_BOX(helper->combo))];
}

static void say(const Helper *helper, const char *text)
{
    gtk_label_set_text(GTK_LABEL(helper->outcome), text ? text : "");
    gtk_widget_set_visible(helper->outcome, text != NULL);
}

static void on_copy_chosen(gpointer owner, const char *path, gpointer data)
{
    Helper *helper = data;
    g_autoptr(GError) error = NULL;
    if (!hr_extrae_config_write(helper->input, path, chosen_platform(helper), &error)) {
        hr_show_error(owner, _("The copy was not written"), error);
        return;
    }
    g_autofree char *name = g_filename_display_name(path);
    g_autofree char *text = g_strdup_printf(
        _("Wrote %s. Point EXTRAE_CONFIG_FILE at it and trace your program again."), name);
    say(helper, text);
}

static void on_original_chosen(gpointer owner, const char *path, gpointer data)
{
    Helper *helper = data;
    g_free(helper->input);
    helper->input = g_strdup(path);
    g_autofree char *folder = g_path_get_dirname(path);
    HrFileQuestion question = {GTK_FILE_CHOOSER_ACTION_SAVE, _("Save the Copy"), folder,
                               "extrae-uncore.xml"};
    hr_ask_file(owner, &question, on_copy_chosen, helper, NULL);
}

static void on_prepare(GtkWidget *button, Helper *helper)
{
    HrFileQuestion question = {GTK_FILE_CHOOSER_ACTION_OPEN, _("Choose Your extrae.xml"),
                               .filter = _("XML files"), .patterns = "*.xml"};
    hr_ask_file(button, &question, on_original_chosen, helper, NULL);
}

static void on_platform_changed(GtkComboBox *combo, Helper *helper)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) counters = hr_extrae_counters(chosen_platform(helper), &error);
    gtk_widget_set_sensitive(helper->button, counters != NULL);
    say(helper, error ? error->message : NULL);
}

static GtkWidget *helper_controls(Helper *helper)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    helper->button = gtk_button_new_with_mnemonic(_("_Prepare a Copy of extrae.xml…"));
    for (guint i = 0; i < helper->library->len; i++)
        gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(helper->combo),
                                       ((HrPlatform *)helper->library->pdata[i])->name);
    hr_widget_set_label(helper->combo, _("Your machine"));
    gtk_widget_set_sensitive(helper->button, FALSE);
    g_signal_connect(helper->combo, "changed", G_CALLBACK(on_platform_changed), helper);
    g_signal_connect(helper->button, "clicked", G_CALLBACK(on_prepare), helper);

    gtk_container_add(GTK_CONTAINER(row), gtk_label_new(_("Your machine")));
    gtk_container_add(GTK_CONTAINER(row), helper->combo);
    gtk_container_add(GTK_CONTAINER(row), helper->button);
    gtk_widget_show_all(row);
    return row;
}

static GtkWidget *no_counters_card(const HrPlan *plan)
{
    Helper *helper = g_new(Helper, 1);
    *helper = (Helper){gtk_combo_box_text_new(), NULL, hr_label_new(NULL, NULL),
                       g_ptr_array_ref(plan->library)};
    say(helper, NULL);

    GtkWidget *card = hr_column_new(8, 0);
    GtkWidget *parts[] = {
        hr_label_new(_("This trace has no memory counters that Headroom knows"), "heading"),
        hr_label_new(_("You can still analyse what it has. If it does hold such counters, map them "
                       "by hand under “Memory controllers”. To record them next time, pick your "
                       "machine and Headroom will add them to a copy of your extrae.xml."),
                     NULL),
        helper_controls(helper),
        helper->outcome,
    };
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        gtk_container_add(GTK_CONTAINER(card), parts[i]);
    g_object_set_data_full(G_OBJECT(card), "helper", helper, helper_free);
    hr_widget_add_class(card, "warning-card");
    return card;
}

static GtkWidget *no_labels_card(const HrInput *input)
{
    g_autofree char *heading = g_strdup_printf(_("%s.pcf is missing or empty"), input->name);
    GtkWidget *card = hr_column_new(8, 0);
    gtk_container_add(GTK_CONTAINER(card), hr_label_new(heading, "heading"));
    gtk_container_add(
        GTK_CONTAINER(card),
        hr_label_new(_("Without it, Headroom cannot tell which events are memory counters. Put it "
                       "beside the trace, and open the trace again."),
                     NULL));
    hr_widget_add_class(card, "warning-card");
    return card;
}

static GtkWidget *create(HrWizard *wizard)
{
    const HrPlan *plan = hr_wizard_plan(wizard);
    const HrInput *input = plan->recording->input;
    GtkWidget *column = hr_column_new(14, 0);
    if (input->is_result)
        gtk_container_add(GTK_CONTAINER(column),
                          hr_label_new(_("This is a result, written for Paraver. To analyse "
                                         "memory, open the trace that it was made from."),
                                       "warning-card"));
    else if (!hr_mapping_has_memory(plan->mapping) && hr_notices_find(input->notices, "no-labels"))
        gtk_container_add(GTK_CONTAINER(column), no_labels_card(input));
    else if (!hr_mapping_has_memory(plan->mapping) && !input->processor) /* not from `record` */
        gtk_container_add(GTK_CONTAINER(column), no_counters_card(plan));

    g_autoptr(HrSession) session = hr_wizard_preview(wizard);
    if (session) {
        GtkWidget *notices = hr_column_new(6, 0);
        gtk_container_add(GTK_CONTAINER(column), notices);
        gtk_container_add(GTK_CONTAINER(column), hr_facts_panel_new(session, notices, FALSE));
        gtk_container_add(GTK_CONTAINER(column), hr_contents_panel_new(session));
    }
    return hr_scroller_new(column);
}

const HrWizardPage hr_trace_page = {N_("Trace"), N_("What is in the trace"), create};
