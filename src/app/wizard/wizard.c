/* Moves between the pages, skipping those that are not needed, until the plan is settled. */
#include "app/wizard/wizard.h"

#include "app/widgets/layout.h"

typedef enum {
    TRACE,
    PLATFORM,
    MAPPING,
    OUTPUT,
    N_PAGES,
} Page;

static const HrWizardPage *const pages[] = {&hr_trace_page, &hr_platform_page, &hr_mapping_page,
                                            &hr_output_page};

struct _HrWizard {
    GtkBox parent;
    GtkWidget *steps, *page_box, *back_button, *next_button;
    GtkLabel *name_label, *question_label, *obstacle_label;

    HrOpening *opening;
    Page page;
    gboolean platform_seen;
};

G_DEFINE_TYPE(HrWizard, hr_wizard, GTK_TYPE_BOX)

static guint finished_signal;

static gboolean is_needed(HrWizard *self, Page page)
{
    const HrPlan *plan = self->opening->plan;
    if (page == OUTPUT)
        return hr_plan_has_curves(plan) && !self->opening->compare_with;
    if (page == PLATFORM && hr_plan_uses_platform(plan, HR_MEMORY_DDR))
        return TRUE;
    return page == TRACE || hr_mapping_has_memory(plan->mapping);
}

/* N_PAGES at the end. Counters mapped by hand raise the question of the platform late. */
static Page next_page(HrWizard *self)
{
    if (is_needed(self, PLATFORM) && !self->platform_seen)
        return PLATFORM;
    Page page = self->page + 1;
    while (page < N_PAGES && !is_needed(self, page))
        page++;
    return page;
}

static char *obstacle_of(HrWizard *self, Page page)
{
    return pages[page]->obstacle ? pages[page]->obstacle(self) : NULL;
}

static GtkListBoxRow *step_row(HrWizard *self, Page page)
{
    return gtk_list_box_get_row_at_index(GTK_LIST_BOX(self->steps), page);
}

void hr_wizard_update(HrWizard *wizard)
{
    g_autofree char *obstacle = obstacle_of(wizard, wizard->page);
    gtk_label_set_text(wizard->obstacle_label, obstacle ? obstacle : "");
    gtk_widget_set_sensitive(wizard->next_button, obstacle == NULL);
    gtk_widget_set_sensitive(wizard->back_button, wizard->page != TRACE);
    gtk_button_set_label(GTK_BUTTON(wizard->next_button),
                         next_page(wizard) == N_PAGES ? _("_Analyse") : _("_Next"));
    for (Page page = 0; page < N_PAGES; page++)
        gtk_widget_set_sensitive(GTK_WIDGET(step_row(wizard, page)),
                                 page == MAPPING || is_needed(wizard, page));
}

static void focus_next(HrWizard *self)
{
    if (!hr_widget_window(self))
        return;
    gtk_widget_grab_default(self->next_button);
    gtk_widget_grab_focus(self->next_button);
}

static void show_page(HrWizard *self, Page page)
{
    self->page = page;
    self->platform_seen |= page == PLATFORM;
    hr_container_clear(self->page_box);
    gtk_box_pack_start(GTK_BOX(self->page_box), pages[page]->create(self), TRUE, TRUE, 0);
    gtk_label_set_text(self->question_label, _(pages[page]->question));
    hr_wizard_update(self);
    gtk_list_box_select_row(GTK_LIST_BOX(self->steps), step_row(self, page));
    focus_next(self);
}

void hr_wizard_reload(HrWizard *wizard)
{
    show_page(wizard, wizard->page);
}

void hr_wizard_adopt(HrWizard *wizard, HrMemoryKind memory, HrPlatform *platform,
                     GPtrArray *library)
{
    HrPlan *plan = wizard->opening->plan;
    g_ptr_array_unref(plan->library);
    plan->library = g_ptr_array_ref(library);
    hr_plan_choose(plan, memory, platform);
    hr_wizard_reload(wizard);
}

static void finish(HrWizard *self)
{
    g_signal_emit(self, finished_signal, 0, self->opening);
}

static void on_replace_answer(GtkWidget *dialog, int response, HrWizard *self)
{
    gtk_widget_destroy(dialog);
    if (response == GTK_RESPONSE_ACCEPT)
        finish(self);
}

static void ask_to_replace(HrWizard *self, const char *name)
{
    GtkWidget *dialog = gtk_message_dialog_new(
        hr_widget_window(self), GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT,
        GTK_MESSAGE_WARNING, GTK_BUTTONS_CANCEL, "%s", _("Replace this file?"));
    gtk_message_dialog_format_secondary_text(
        GTK_MESSAGE_DIALOG(dialog), _("%s exists, and is not an earlier result of Headroom."),
        name);
    gtk_dialog_add_button(GTK_DIALOG(dialog), _("_Replace"), GTK_RESPONSE_ACCEPT);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_replace_answer), self, 0);
    gtk_widget_show(dialog);
}

/* The first page that the user has to return to, or N_PAGES. */
static Page first_obstacle(HrWizard *self)
{
    for (Page page = 0; page < N_PAGES; page++) {
        g_autofree char *obstacle = is_needed(self, page) ? obstacle_of(self, page) : NULL;
        if (obstacle)
            return page;
    }
    return N_PAGES;
}

void hr_wizard_forward(HrWizard *wizard)
{
    if (!gtk_widget_get_sensitive(wizard->next_button))
        return;
    Page next = next_page(wizard);
    if (next == N_PAGES)
        next = first_obstacle(wizard);

    const HrOutput *output = hr_wizard_output(wizard);
    gboolean writes = next == N_PAGES && is_needed(wizard, OUTPUT) && output->write;
    g_autofree char *endangered = writes ? hr_output_endangered(output) : NULL;
    if (next < N_PAGES)
        show_page(wizard, next);
    else if (endangered)
        ask_to_replace(wizard, endangered);
    else
        finish(wizard);
}

static void on_back(HrWizard *self)
{
    Page page = self->page - 1;
    while (!is_needed(self, page))
        page--;
    show_page(self, page);
}

static void on_step_selected(HrWizard *self, GtkListBoxRow *row)
{
    if (row && (Page)gtk_list_box_row_get_index(row) != self->page)
        show_page(self, gtk_list_box_row_get_index(row));
}

static void hr_wizard_finalize(GObject *object)
{
    hr_opening_free(HR_WIZARD(object)->opening);
    G_OBJECT_CLASS(hr_wizard_parent_class)->finalize(object);
}

static void hr_wizard_class_init(HrWizardClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = hr_wizard_finalize;
    finished_signal = g_signal_new("finished", HR_TYPE_WIZARD, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
    gtk_widget_class_set_template_from_resource(widget, HR_UI("wizard"));
    gtk_widget_class_bind_template_child(widget, HrWizard, steps);
    gtk_widget_class_bind_template_child(widget, HrWizard, page_box);
    gtk_widget_class_bind_template_child(widget, HrWizard, back_button);
    gtk_widget_class_bind_template_child(widget, HrWizard, next_button);
    gtk_widget_class_bind_template_child(widget, HrWizard, name_label);
    gtk_widget_class_bind_template_child(widget, HrWizard, question_label);
    gtk_widget_class_bind_template_child(widget, HrWizard, obstacle_label);
    gtk_widget_class_bind_template_callback(widget, on_back);
    gtk_widget_class_bind_template_callback(widget, on_step_selected);
    gtk_widget_class_bind_template_callback(widget, hr_wizard_forward);
}

static void hr_wizard_init(HrWizard *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (Page page = 0; page < N_PAGES; page++) {
        g_autofree char *number = g_strdup_printf("%u", page + 1);
        GtkWidget *badge = gtk_label_new(number);
        hr_widget_add_class(badge, "step-number");
        hr_sidebar_add(self->steps, badge, _(pages[page]->title));
    }
    g_signal_connect_after(self, "map", G_CALLBACK(focus_next), NULL);
}

HrWizard *hr_wizard_new(HrOpening *opening)
{
    HrWizard *self = g_object_new(HR_TYPE_WIZARD, NULL);
    self->opening = opening;
    const char *name = opening->plan->recording->input->name;
    guint n = opening->runs ? g_strv_length(opening->runs) : 0;
    g_autofree char *study = g_strdup_printf(_("%s, for all %u runs"), name, n);
    gtk_label_set_text(self->name_label, n > 0 ? study : name);
    show_page(self, opening->earlier && is_needed(self, PLATFORM) ? PLATFORM : TRACE);
    return self;
}

HrPlan *hr_wizard_plan(HrWizard *wizard)
{
    return wizard->opening->plan;
}

HrOutput *hr_wizard_output(HrWizard *wizard)
{
    return &wizard->opening->output;
}

HrSession *hr_wizard_preview(HrWizard *wizard)
{
    HrPlan *plan = wizard->opening->plan;
    g_autoptr(HrPlan) stand_in = hr_plan_run(plan, NULL) ? NULL : hr_plan_copy(plan);
    if (stand_in) {
        stand_in->lenient = stand_in->mapping->doubt != NULL;
        plan = stand_in;
    }
    HrRun *run = hr_plan_run(plan, NULL);
    if (!run)
        return NULL;

    g_autoptr(HrQuery) query = hr_query_new_full(run);
    if (stand_in)
        hr_query_select(query, &(HrSelection){0});
    return hr_session_new(query);
}
