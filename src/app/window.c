/* Switches between a window's pages, and runs the steps of opening as jobs. */
#include "app/window.h"

#include "app/dialogs.h"
#include "app/job.h"
#include "app/results.h"
#include "app/settings.h"
#include "app/widgets/layout.h"
#include "app/widgets/path-list.h"
#include "app/wizard/wizard.h"
#include "import/counters/counter-file.h"

struct _HrWindow {
    GtkApplicationWindow parent;
    GtkHeaderBar *header;
    GtkWidget *result_buttons, *menu_button;
    GtkStack *stack;
    GtkWidget *start_page, *recent_box, *offer_page, *study_button, *progress_page;
    HrPathList *recent_list, *offer_list;
    GtkLabel *offer_heading, *stage_label;
    GtkProgressBar *progress_bar;
    HrMessage *failure_page;

    /* Each stays while something new is being opened, so that Cancel can return to it. */
    HrResults *results;
    HrWizard *wizard;

    GCancellable *working;
    HrOpening *offered; /* the options and purpose of the paths on offer */
};

typedef gboolean (*Stage)(HrOpening *opening, HrProgress *progress, GError **error);

typedef struct {
    Stage stage;
    HrOpening *opening;
    GCancellable *cancellable;
} Step;

G_DEFINE_TYPE(HrWindow, hr_window, GTK_TYPE_APPLICATION_WINDOW)

gboolean hr_window_shows_results(HrWindow *window)
{
    return window->results &&
           gtk_stack_get_visible_child(window->stack) == GTK_WIDGET(window->results);
}

const HrQuery *hr_window_query(HrWindow *window)
{
    return hr_window_shows_results(window) ? hr_session_query(hr_results_session(window->results))
                                           : NULL;
}

static void update_header(HrWindow *self)
{
    gboolean results = hr_window_shows_results(self);
    const HrRun *run = results ? hr_window_query(self)->run : NULL;
    g_auto(GStrv) names = run ? hr_run_platforms(run) : NULL;
    g_autofree char *platforms = run ? g_strjoinv("; ", names) : NULL;
    gtk_header_bar_set_title(self->header, run ? run->input->name : "Headroom");
    gtk_header_bar_set_subtitle(self->header, platforms);
    gtk_widget_set_visible(self->result_buttons, results);

    gtk_widget_insert_action_group(GTK_WIDGET(self), "results",
                                   results ? hr_results_actions(self->results) : NULL);
    for (const char *const *name = (const char *[]){"compare", "setup", "add-run", "turn-to", NULL};
         *name; name++)
        g_simple_action_set_enabled(
            G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), *name)), results);
}

static void show_page(HrWindow *self, gpointer page)
{
    if (!gtk_widget_get_parent(page))
        gtk_container_add(GTK_CONTAINER(self->stack), page);
    gtk_stack_set_visible_child(self->stack, page);
    update_header(self);
}

static void show_start(HrWindow *self)
{
    g_autoptr(GPtrArray) recent = hr_recent_list();
    hr_path_list_show(self->recent_list, recent);
    gtk_widget_set_visible(self->recent_box, recent->len > 0);
    show_page(self, self->start_page);
}

static void drop_wizard(HrWindow *self)
{
    if (self->wizard)
        gtk_widget_destroy(GTK_WIDGET(g_steal_pointer(&self->wizard)));
}

/* The work is abandoned at once, and winds down by itself. */
static void go_back(HrWindow *self)
{
    g_cancellable_cancel(self->working);
    if (gtk_stack_get_visible_child(self->stack) == GTK_WIDGET(self->wizard))
        drop_wizard(self);

    if (self->wizard)
        show_page(self, self->wizard);
    else if (self->results)
        show_page(self, self->results);
    else
        show_start(self);
}

static void show_results(HrWindow *self, HrOpening *opening)
{
    const char *path = opening->path;
    if (path)
        hr_recent_add(hr_saved_analysis_named(path) ||
                              (opening->query->study && g_file_test(path, G_FILE_TEST_IS_DIR))
                          ? path
                          : opening->query->run->input->path);
    g_autofree char *remark = g_steal_pointer(&opening->remark);

    HrResults *before = self->results;
    if (opening->compare_with) {
        hr_session_set_second(hr_results_session(before), opening->query->run);
        hr_results_show_view(before, "compare");
        hr_opening_free(opening);
    } else {
        self->results = hr_results_new(opening);
    }
    show_page(self, self->results);
    drop_wizard(self);
    if (before && before != self->results)
        gtk_widget_destroy(GTK_WIDGET(before));
    if (remark)
        hr_session_tell(hr_results_session(self->results), "%s", remark);
}

static void show_offer(HrWindow *self, HrOpening *opening)
{
    guint count = opening->candidates->len;
    g_autofree char *heading = g_strdup_printf(
        ngettext("Choose one of %u trace", "Choose one of %u traces", count), count);
    gtk_label_set_text(self->offer_heading, heading);
    hr_path_list_show(self->offer_list, opening->candidates);
    gtk_widget_set_visible(self->study_button, !opening->compare_with);
    drop_wizard(self);
    g_clear_pointer(&self->offered, hr_opening_free);
    self->offered = opening;
    show_page(self, self->offer_page);
    gtk_widget_grab_focus(GTK_WIDGET(self->offer_list));
}

static void on_wizard_finished(HrWindow *self, const HrOpening *opening);

static void show_wizard(HrWindow *self, HrOpening *opening)
{
    self->wizard = hr_wizard_new(opening);
    g_signal_connect_swapped(self->wizard, "finished", G_CALLBACK(on_wizard_finished), self);
    show_page(self, self->wizard);
}

static gboolean step_work(gpointer data, HrProgress *progress, GError **error)
{
    Step *step = data;
    return step->stage(step->opening, progress, error);
}

static void step_progress(gpointer window, const char *stage, double fraction)
{
    HrWindow *self = window;
    if (stage)
        gtk_label_set_text(self->stage_label, stage);
    gtk_progress_bar_set_fraction(self->progress_bar, fraction);
}

static void step_done(gpointer window, gpointer data, const GError *error)
{
    HrWindow *self = window;
    Step *step = data;
    if (g_cancellable_is_cancelled(step->cancellable))
        return;

    if (error) {
        hr_message_set(self->failure_page,
                       self->wizard ? _("The analysis could not be finished")
                                    : _("This could not be opened"),
                       error->message);
        show_page(self, self->failure_page);
    } else if (step->opening->candidates) {
        show_offer(self, g_steal_pointer(&step->opening));
    } else if (step->opening->query) {
        show_results(self, g_steal_pointer(&step->opening));
    } else {
        show_wizard(self, g_steal_pointer(&step->opening));
    }
}

static void step_free(gpointer data)
{
    Step *step = data;
    g_clear_pointer(&step->opening, hr_opening_free);
    g_object_unref(step->cancellable);
    g_free(step);
}

static void start_step(HrWindow *self, Stage stage, HrOpening *opening)
{
    static const HrJobKind job = {step_work, step_done, step_free, step_progress};
    Step *step = g_new(Step, 1);
    *step = (Step){stage, opening, g_object_ref(hr_job_renew(&self->working))};
    hr_job_start(&job, self, step, self->working);

    step_progress(self, _("Getting ready"), 0);
    show_page(self, self->progress_page);
    gtk_window_set_focus(GTK_WINDOW(self), NULL);
}

static void on_wizard_finished(HrWindow *self, const HrOpening *opening)
{
    start_step(self, hr_opening_finish, hr_opening_copy(opening));
}

/* `options` may be NULL. */
static HrOpening *begin_opening(HrWindow *self, const char *path, const HrOptions *options,
                                gboolean compare)
{
    g_cancellable_cancel(self->working);
    drop_wizard(self);
    g_autoptr(HrOptions) none = hr_opening_options();
    HrRun *first = compare ? hr_session_query(hr_results_session(self->results))->run : NULL;
    HrOpening *opening = hr_opening_new(path, options ? options : none, first);
    /* Stress computed in two ways could not be compared. */
    if (first && first->classic)
        hr_options_set(opening->options, "classic", "true", NULL);
    return opening;
}

void hr_window_open(HrWindow *window, const char *path, gboolean compare)
{
    start_step(window, hr_opening_read, begin_opening(window, path, NULL, compare));
}

static void open_study(HrWindow *self, const GPtrArray *paths, const HrOptions *options,
                       HrStudyWish wish)
{
    HrOpening *opening = begin_opening(self, paths->pdata[0], options, FALSE);
    hr_opening_set_runs(opening, paths, wish);
    start_step(self, hr_opening_read, opening);
}

void hr_window_add_runs(HrWindow *window, const GPtrArray *paths)
{
    HrOpening *opening = hr_results_snapshot(window->results);
    hr_opening_set_runs(opening, paths, HR_STUDY_AROUND_RUN);
    g_free(opening->state.view);
    opening->state.view = g_strdup("scaling");
    start_step(window, hr_opening_study, opening);
}

static void on_study_chosen(HrWindow *self)
{
    open_study(self, self->offered->candidates, self->offered->options, HR_STUDY_ALWAYS);
}

static void on_turn_to(GSimpleAction *action, GVariant *path, gpointer window)
{
    HrOpening *opening = hr_results_snapshot(HR_WINDOW(window)->results);
    g_free(opening->path);
    opening->path = g_variant_dup_bytestring(path, NULL);
    start_step(window, hr_opening_turn, opening);
}

void hr_window_offer(HrWindow *window, const GPtrArray *paths, gboolean compare)
{
    if (!compare) {
        open_study(window, paths, NULL, HR_STUDY_IF_SIZES);
        return;
    }
    HrOpening *opening = begin_opening(window, NULL, NULL, compare);
    opening->candidates =
        g_ptr_array_copy((GPtrArray *)paths, (GCopyFunc)(GCallback)g_strdup, NULL);
    show_offer(window, opening);
}

static void on_offer_chosen(HrWindow *self, const char *path)
{
    const HrOpening *offered = self->offered;
    start_step(self, hr_opening_read,
               begin_opening(self, path, offered->options, offered->compare_with != NULL));
}

static void on_recent_chosen(HrWindow *self, const char *path)
{
    hr_window_open(self, path, FALSE);
}

static void on_file_chosen(gpointer window, const char *path, gpointer compare)
{
    hr_window_open(window, path, GPOINTER_TO_INT(compare));
}

static void on_run_chosen(gpointer window, const char *path, gpointer unused)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (char *)path);
    hr_window_add_runs(window, paths);
}

static void on_add_run(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    g_autofree char *folder = g_path_get_dirname(hr_window_query(window)->run->input->path);
    HrFileQuestion question = {GTK_FILE_CHOOSER_ACTION_OPEN,
                               _("Add a Run to the Scaling Study"),
                               folder,
                               .filter = _("Traces"),
                               .patterns = "*.prv *.prv.gz",
                               .except = "*.headroom.prv*"};
    hr_ask_file(window, &question, on_run_chosen, NULL, NULL);
}

static void on_open(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    const char *name = g_action_get_name(G_ACTION(action));
    gboolean compare = g_str_equal(name, "compare");
    g_autoptr(GPtrArray) recent = hr_recent_list();
    g_autofree char *folder = recent->len > 0 ? g_path_get_dirname(recent->pdata[0]) : NULL;

    HrFileQuestion question = {GTK_FILE_CHOOSER_ACTION_OPEN,
                               compare ? _("Compare With Another Trace") : _("Open a Trace"),
                               folder,
                               .filter = _("Traces, counter files and saved analyses"),
                               .patterns = "*.prv " HR_COUNTER_PATTERNS " *." HR_SAVED_SUFFIX,
                               .except = compare ? "*.headroom.prv*" : NULL};
    if (g_str_equal(name, "open-folder"))
        question =
            (HrFileQuestion){GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("Open a Folder"), folder};
    hr_ask_file(window, &question, on_file_chosen, GINT_TO_POINTER(compare), NULL);
}

static void on_sample(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    hr_window_open(window, NULL, FALSE);
}

static void on_setup(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    start_step(window, hr_opening_revise, hr_results_snapshot(HR_WINDOW(window)->results));
}

static void on_back(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    go_back(window);
}

static void on_menu(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    gtk_button_clicked(GTK_BUTTON(HR_WINDOW(window)->menu_button));
}

static void on_close(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    gtk_window_close(window);
}

/* Escape is not a shortcut, since menus and entries must get it first. */
static gboolean hr_window_key_press(GtkWidget *widget, GdkEventKey *event)
{
    HrWindow *self = HR_WINDOW(widget);
    if (GTK_WIDGET_CLASS(hr_window_parent_class)->key_press_event(widget, event))
        return GDK_EVENT_STOP;
    if (event->keyval != GDK_KEY_Escape ||
        gtk_stack_get_visible_child(self->stack) == GTK_WIDGET(self->wizard))
        return GDK_EVENT_PROPAGATE;

    if (hr_window_shows_results(self))
        g_action_group_activate_action(hr_results_actions(self->results), "clear", NULL);
    else
        go_back(self);
    return GDK_EVENT_STOP;
}

static void hr_window_unmap(GtkWidget *widget)
{
    int width, height;
    gboolean maximised = gtk_window_is_maximized(GTK_WINDOW(widget));
    gtk_window_get_size(GTK_WINDOW(widget), &width, &height);
    g_settings_set_boolean(hr_settings(), "maximised", maximised);
    if (!maximised)
        g_settings_set(hr_settings(), "window-size", "(ii)", width, height);
    GTK_WIDGET_CLASS(hr_window_parent_class)->unmap(widget);
}

static void hr_window_finalize(GObject *object)
{
    HrWindow *self = HR_WINDOW(object);
    g_clear_object(&self->working);
    g_clear_pointer(&self->offered, hr_opening_free);
    G_OBJECT_CLASS(hr_window_parent_class)->finalize(object);
}

static void hr_window_class_init(HrWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = hr_window_finalize;
    widget->key_press_event = hr_window_key_press;
    widget->unmap = hr_window_unmap;

    g_type_ensure(HR_TYPE_MESSAGE);
    g_type_ensure(HR_TYPE_PATH_LIST);
    gtk_widget_class_set_template_from_resource(widget, HR_UI("window"));
    gtk_widget_class_bind_template_child(widget, HrWindow, header);
    gtk_widget_class_bind_template_child(widget, HrWindow, result_buttons);
    gtk_widget_class_bind_template_child(widget, HrWindow, menu_button);
    gtk_widget_class_bind_template_child(widget, HrWindow, stack);
    gtk_widget_class_bind_template_child(widget, HrWindow, start_page);
    gtk_widget_class_bind_template_child(widget, HrWindow, recent_box);
    gtk_widget_class_bind_template_child(widget, HrWindow, recent_list);
    gtk_widget_class_bind_template_child(widget, HrWindow, offer_page);
    gtk_widget_class_bind_template_child(widget, HrWindow, offer_heading);
    gtk_widget_class_bind_template_child(widget, HrWindow, offer_list);
    gtk_widget_class_bind_template_child(widget, HrWindow, study_button);
    gtk_widget_class_bind_template_child(widget, HrWindow, progress_page);
    gtk_widget_class_bind_template_child(widget, HrWindow, stage_label);
    gtk_widget_class_bind_template_child(widget, HrWindow, progress_bar);
    gtk_widget_class_bind_template_child(widget, HrWindow, failure_page);
    gtk_widget_class_bind_template_callback(widget, on_recent_chosen);
    gtk_widget_class_bind_template_callback(widget, on_offer_chosen);
    gtk_widget_class_bind_template_callback(widget, on_study_chosen);
}

static void hr_window_init(HrWindow *self)
{
    static const GActionEntry entries[] = {
        {"open", on_open},       {"open-folder", on_open},
        {"compare", on_open},    {"sample", on_sample},
        {"setup", on_setup},     {"back", on_back},
        {"menu", on_menu},       {"close", on_close},
        {"add-run", on_add_run}, {"turn-to", on_turn_to, "ay"},
    };
    gtk_widget_init_template(GTK_WIDGET(self));
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    hr_message_add_button(self->failure_page, _("_Back"), "win.back");
    hr_message_add_button(self->failure_page, _("_Open Another…"), "win.open");
    hr_drop_accept(self);

    int width, height;
    g_settings_get(hr_settings(), "window-size", "(ii)", &width, &height);
    gtk_window_set_default_size(GTK_WINDOW(self), width, height);
    if (g_settings_get_boolean(hr_settings(), "maximised"))
        gtk_window_maximize(GTK_WINDOW(self));
}

/* GTK 3's shortcuts window never lets go of its content, which then outlives it with a dangling
 * parent that accessibility tools follow. GTK reads the content until the window is freed. */
static void release_content(GtkBin *shortcuts)
{
    GtkWidget *content = g_object_ref(gtk_bin_get_child(shortcuts));
    g_object_set_data_full(G_OBJECT(shortcuts), "content", content, g_object_unref);
    gtk_container_remove(GTK_CONTAINER(shortcuts), content);
}

void hr_window_new(GtkApplication *application, HrOpening *opening)
{
    HrWindow *window = g_object_new(HR_TYPE_WINDOW, "application", application, NULL);
    g_signal_connect(gtk_application_window_get_help_overlay(GTK_APPLICATION_WINDOW(window)),
                     "destroy", G_CALLBACK(release_content), NULL);
    if (opening)
        start_step(window, hr_opening_read, opening);
    else
        show_start(window);
    gtk_window_present(GTK_WINDOW(window));
}
