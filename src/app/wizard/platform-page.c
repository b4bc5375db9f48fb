/* Choosing each memory's curves, with the trace drawn on them beside the list. */
#include "app/theme.h"
#include "app/widgets/layout.h"
#include "app/widgets/panel.h"
#include "app/wizard/wizard.h"
#include "platform/choice.h"
#include "platform/measurement.h"

#define PLATFORM_KEY "hr-platform"

#define HR_TYPE_PLATFORM_CHOOSER (hr_platform_chooser_get_type())
G_DECLARE_FINAL_TYPE(HrPlatformChooser, hr_platform_chooser, HR, PLATFORM_CHOOSER, GtkBox)

struct _HrPlatformChooser {
    GtkBox parent;
    GtkWidget *memory_combo, *list, *misfits_check, *classic_check, *preview_box, *notices;
    GtkWidget *measure_button;

    HrWizard *wizard;
    HrPlan *plan;
    HrMemoryKind memory;
    gboolean filling;
};

G_DEFINE_TYPE(HrPlatformChooser, hr_platform_chooser, GTK_TYPE_BOX)

static void explain_choice(HrPlatformChooser *self, HrNotices *notices)
{
    const HrPlatform *platform = self->plan->platforms[self->memory];
    if (!hr_mapping_has_memory(self->plan->mapping)) {
        hr_notices_add(notices, "choice", "%s",
                       _("This is optional. The platform says how long a load takes from idle "
                         "memory, which the trace’s address samples are judged against."));
        return;
    }
    if (hr_plan_is_open(self->plan, self->memory)) {
        hr_notices_add(
            notices, "choice", "%s",
            self->plan->recording->input->anonymous
                ? _("The file does not show which machine it is from. Click the right one.")
                : _("The trace does not show which platform it ran on. Click the right one, "
                    "and Headroom will remember it for this machine."));
        return;
    }
    if (!platform) {
        hr_notices_add(notices, "choice", "%s",
                       _("Without curves there is bandwidth, but no latency, stress or Paraver "
                         "trace. Run “headroom-cli measure” on the trace’s machine, and import the "
                         "file that it saves."));
        return;
    }

    if (self->plan->chosen[self->memory] == HR_CHOSEN_BY_GUESS)
        hr_notices_add(notices, "choice", "%s",
                       _("This fits what the trace shows, but a trace does not name its "
                         "processor. Click the right platform, and Headroom will remember it for "
                         "this machine."));
    else if (self->plan->chosen[self->memory] == HR_CHOSEN_EARLIER)
        hr_notices_add(notices, "choice", "%s", _("You chose this for the same machine before."));
    g_autofree char *how = hr_measurement_describe(platform);
    if (how)
        hr_notices_add(notices, "measured", "%s", how);
    hr_measurement_note_fit(platform, self->plan->recording->input->processor, notices);
    if (hr_platform_fit(platform, self->plan->mapping) == HR_FIT_NO)
        hr_notices_add(notices, "misfit", "%s",
                       _("It is made for other counters, so latency and stress will not be those "
                         "of the machine that ran the trace."));
    hr_notices_extend(notices, platform->notices);
}

static void show_choice(HrPlatformChooser *self)
{
    g_autoptr(HrNotices) notices = hr_notices_new();
    explain_choice(self, notices);
    hr_notices_extend(notices, self->plan->notices);
    hr_notices_show(self->notices, notices);

    hr_container_clear(self->preview_box);
    g_autoptr(HrSession) session =
        hr_plan_has_curves(self->plan) ? hr_wizard_preview(self->wizard) : NULL;
    if (session) {
        GtkWidget *plot = hr_plot_panel_new(session, "curves");
        hr_panel_hide_heading(plot);
        hr_widget_add_class(plot, "card");
        gtk_box_pack_start(GTK_BOX(self->preview_box), plot, TRUE, TRUE, 0);
        hr_theme_follow(plot, session);
    }
}

static void choose_row(HrPlatformChooser *self, GtkListBoxRow *row)
{
    hr_plan_choose(self->plan, self->memory, g_object_get_data(G_OBJECT(row), PLATFORM_KEY));
    show_choice(self);
    hr_wizard_update(self->wizard);
}

static void on_row_selected(HrPlatformChooser *self, GtkListBoxRow *row)
{
    if (row && !self->filling && gtk_widget_get_mapped(GTK_WIDGET(self)))
        choose_row(self, row);
}

/* A click on the guessed platform confirms it, and Enter moves on as it does everywhere. */
static void on_row_activated(HrPlatformChooser *self, GtkListBoxRow *row)
{
    if (self->plan->chosen[self->memory] == HR_CHOSEN_BY_GUESS)
        choose_row(self, row);
    g_autoptr(GdkEvent) event = gtk_get_current_event();
    if (event && event->type == GDK_KEY_PRESS)
        hr_wizard_forward(self->wizard);
}

static void add_row(HrPlatformChooser *self, HrPlatform *platform, const char *name,
                    const char *detail, gboolean chosen)
{
    GtkWidget *box = hr_column_new(1, 7);
    gtk_container_add(GTK_CONTAINER(box), hr_label_new(name, NULL));
    gtk_container_add(GTK_CONTAINER(box), hr_label_new(detail, "detail"));
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "visible", TRUE, "child", box, NULL);
    if (platform)
        g_object_set_data_full(G_OBJECT(row), PLATFORM_KEY, hr_platform_ref(platform),
                               (GDestroyNotify)hr_platform_unref);
    hr_widget_set_label(row, name);
    gtk_container_add(GTK_CONTAINER(self->list), row);
    if (chosen)
        gtk_list_box_select_row(GTK_LIST_BOX(self->list), GTK_LIST_BOX_ROW(row));
}

/* One of the right family but another size may still be the nearest there is. */
static HrFit fit_of(HrPlatformChooser *self, HrPlatform *platform)
{
    if (hr_measurement_stands_for(platform, self->plan->recording->input->processor, self->memory))
        return HR_FIT_YES;
    if (!hr_mapping_has_memory(self->plan->mapping))
        return HR_FIT_UNKNOWN;
    if (platform->memory != self->memory && !platform->any_memory)
        return HR_FIT_NO;
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, platform);
    g_autoptr(GPtrArray) left =
        hr_platforms_narrow(alone, hr_socket_facts(self->plan->mapping, self->memory), NULL);
    return MIN(hr_platform_fit(platform, self->plan->mapping),
               left->len > 0 ? HR_FIT_YES : HR_FIT_UNKNOWN);
}

static void add_platform(HrPlatformChooser *self, HrPlatform *platform, gboolean chosen)
{
    gboolean related = hr_platform_fit(platform, self->plan->mapping) == HR_FIT_YES;
    const char *fits[] = {[HR_FIT_NO] = _("made for other counters"),
                          [HR_FIT_UNKNOWN] =
                              related ? _("has other cores or channels") : _("may fit"),
                          [HR_FIT_YES] = _("fits the trace")};
    const char *date = platform->measurement.date;
    g_autofree char *origin = date ? g_strdup_printf(_("Measured on %.10s"), date)
                                   : g_strdup(platform->measured ? _("Measured") : _("Modelled"));
    g_autofree char *detail =
        g_strdup_printf(_("%s, up to %.0f GB/s; %s"), origin, hr_platform_peak(platform),
                        fits[fit_of(self, platform)]);
    add_row(self, platform, platform->name, detail, chosen);
}

/* The chosen platform comes first, since it may be from outside the library. */
static void fill_list(HrPlatformChooser *self)
{
    HrPlatform *chosen = self->plan->platforms[self->memory];
    gboolean misfits = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(self->misfits_check));
    self->filling = TRUE;
    hr_container_clear(self->list);
    if (chosen)
        add_platform(self, chosen, TRUE);
    for (int fit = HR_FIT_YES; fit >= (misfits ? HR_FIT_NO : HR_FIT_UNKNOWN); fit--) {
        for (guint i = 0; i < self->plan->library->len; i++) {
            HrPlatform *platform = self->plan->library->pdata[i];
            if ((int)fit_of(self, platform) == fit &&
                (!chosen || g_strcmp0(platform->spec, chosen->spec) != 0))
                add_platform(self, platform, FALSE);
        }
    }
    add_row(self, NULL, _("None of these"), _("Go on without curves"),
            !chosen && !hr_plan_is_open(self->plan, self->memory));
    self->filling = FALSE;
}

static void on_memory_changed(HrPlatformChooser *self)
{
    self->memory = MAX(gtk_combo_box_get_active(GTK_COMBO_BOX(self->memory_combo)), 0);
    /* HBM needs its nodes named, which only the command line asks for. */
    gtk_widget_set_sensitive(self->measure_button, self->memory == HR_MEMORY_DDR);
    fill_list(self);
    show_choice(self);
}

static void on_classic_toggled(HrPlatformChooser *self, GtkToggleButton *check)
{
    if (self->plan->classic == gtk_toggle_button_get_active(check))
        return;
    self->plan->classic = !self->plan->classic;
    hr_plan_changed(self->plan);
    show_choice(self);
}

static void on_measure(HrPlatformChooser *self)
{
    hr_measure_start(self->wizard);
}

static void on_import_file(HrPlatformChooser *self)
{
    hr_import_start(self->wizard, self->memory, GTK_FILE_CHOOSER_ACTION_OPEN);
}

static void on_import_folder(HrPlatformChooser *self)
{
    hr_import_start(self->wizard, self->memory, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER);
}

static void hr_platform_chooser_class_init(HrPlatformChooserClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, HR_UI("platform-page"));
    gtk_widget_class_bind_template_child(widget, HrPlatformChooser, memory_combo);
    gtk_widget_class_bind_template_child(widget, HrPlatformChooser, list);
    gtk_widget_class_bind_template_child(widget, HrPlatformChooser, misfits_check);
    gtk_widget_class_bind_template_child(widget, HrPlatformChooser, classic_check);
    gtk_widget_class_bind_template_child(widget, HrPlatformChooser, preview_box);
    gtk_widget_class_bind_template_child(widget, HrPlatformChooser, notices);
    gtk_widget_class_bind_template_child(widget, HrPlatformChooser, measure_button);
    gtk_widget_class_bind_template_callback(widget, on_measure);
    gtk_widget_class_bind_template_callback(widget, on_row_selected);
    gtk_widget_class_bind_template_callback(widget, on_row_activated);
    gtk_widget_class_bind_template_callback(widget, on_memory_changed);
    gtk_widget_class_bind_template_callback(widget, on_classic_toggled);
    gtk_widget_class_bind_template_callback(widget, on_import_file);
    gtk_widget_class_bind_template_callback(widget, on_import_folder);
    gtk_widget_class_bind_template_callback(widget, fill_list);
}

static void hr_platform_chooser_init(HrPlatformChooser *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static GtkWidget *create(HrWizard *wizard)
{
    HrPlatformChooser *self = g_object_new(HR_TYPE_PLATFORM_CHOOSER, NULL);
    self->wizard = wizard;
    self->plan = hr_wizard_plan(wizard);

    gboolean ddr = hr_plan_uses_platform(self->plan, HR_MEMORY_DDR);
    gboolean hbm = hr_plan_uses_platform(self->plan, HR_MEMORY_HBM);
    gtk_widget_set_visible(self->memory_combo, ddr && hbm);
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->classic_check), self->plan->classic);
    gtk_combo_box_set_active(GTK_COMBO_BOX(self->memory_combo),
                             ddr ? HR_MEMORY_DDR : HR_MEMORY_HBM);
    return GTK_WIDGET(self);
}

static char *obstacle(HrWizard *wizard)
{
    const HrPlan *plan = hr_wizard_plan(wizard);
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        if (hr_plan_is_open(plan, memory))
            return g_strdup_printf(_("Choose the platform of the %s memory, or “None of these”."),
                                   hr_memory_kind_name(memory));
    return NULL;
}

const HrWizardPage hr_platform_page = {N_("Platform"), N_("Which machine did it run on?"), create,
                                       obstacle};
