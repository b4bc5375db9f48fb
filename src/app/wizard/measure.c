/* Measures this machine in a job, with a dialog in which its curves grow. */
#include "app/wizard/wizard.h"

#include "app/dialogs.h"
#include "app/job.h"
#include "app/theme.h"
#include "app/widgets/layout.h"
#include "collect/measure.h"
#include "platform/library.h"
#include "plot/memory/family.h"

#define MEASURING_KEY "hr-measuring"

typedef struct {
    HrWizard *wizard;
    GtkWidget *area;
    GtkProgressBar *bar;

    GMutex lock;
    HrPlatform *so_far; /* under the lock */
    HrPlatform *platform;
    GPtrArray *library;
} Measuring;

static void measuring_free(gpointer data)
{
    Measuring *measuring = data;
    g_mutex_clear(&measuring->lock);
    g_clear_pointer(&measuring->so_far, hr_platform_unref);
    g_clear_pointer(&measuring->platform, hr_platform_unref);
    g_clear_pointer(&measuring->library, g_ptr_array_unref);
    g_free(measuring);
}

static void keep_so_far(HrPlatform *so_far, gpointer data)
{
    Measuring *measuring = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&measuring->lock);
    g_clear_pointer(&measuring->so_far, hr_platform_unref);
    measuring->so_far = so_far;
}

static gboolean work(gpointer data, HrProgress *progress, GError **error)
{
    Measuring *measuring = data;
    measuring->platform = hr_measure(NULL, keep_so_far, measuring, progress, error);
    measuring->library = measuring->platform ? hr_library_list(NULL) : NULL;
    return measuring->platform != NULL;
}

static gboolean on_draw(GtkWidget *area, cairo_t *cr, Measuring *measuring)
{
    g_mutex_lock(&measuring->lock);
    HrPlatform *so_far = measuring->so_far;
    g_autoptr(HrCurveModel) model =
        so_far && so_far->n_curves > 0 ? hr_curve_model_new(so_far, FALSE) : NULL;
    g_mutex_unlock(&measuring->lock);

    HrStyle style = hr_style_default(hr_theme_is_dark(area));
    HrRect all = {0, 0, gtk_widget_get_allocated_width(area),
                  gtk_widget_get_allocated_height(area)};
    hr_draw_family_alone(cr, &style, all, model);
    return GDK_EVENT_STOP;
}

static void show_progress(gpointer dialog, const char *stage, double fraction)
{
    Measuring *measuring = g_object_get_data(dialog, MEASURING_KEY);
    gtk_progress_bar_set_fraction(measuring->bar, fraction);
    gtk_widget_queue_draw(measuring->area);
}

static void done(gpointer dialog, gpointer data, const GError *error)
{
    Measuring *measuring = data;
    gtk_widget_destroy(dialog);
    if (error)
        hr_show_error(measuring->wizard, _("This machine was not measured"), error);
    else
        hr_wizard_adopt(measuring->wizard, HR_MEMORY_DDR, measuring->platform, measuring->library);
}

void hr_measure_start(HrWizard *wizard)
{
    static const HrJobKind job = {work, done, measuring_free, show_progress};
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(HR_UI("measure-dialog"));
    GObject *dialog = gtk_builder_get_object(builder, "dialog");
    Measuring *measuring = g_new(Measuring, 1);
    *measuring = (Measuring){wizard, GTK_WIDGET(gtk_builder_get_object(builder, "area")),
                             GTK_PROGRESS_BAR(gtk_builder_get_object(builder, "bar"))};
    g_mutex_init(&measuring->lock);

    g_object_set(dialog, "transient-for", hr_widget_window(wizard), NULL);
    g_object_set_data(dialog, MEASURING_KEY, measuring);
    g_signal_connect(measuring->area, "draw", G_CALLBACK(on_draw), measuring);
    g_signal_connect(dialog, "response", G_CALLBACK(gtk_widget_destroy), NULL);
    g_signal_connect_object(wizard, "destroy", G_CALLBACK(gtk_widget_destroy), dialog,
                            G_CONNECT_SWAPPED);
    hr_job_start(&job, dialog, measuring, NULL);
    gtk_widget_show(GTK_WIDGET(dialog));
}
