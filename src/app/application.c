/* Sets up the GtkApplication: its actions, shortcuts, theme and first windows. */
#include "app/application.h"

#include "app/settings.h"
#include "app/view.h"
#include "app/widgets/layout.h"
#include "app/window.h"

#include <glib-unix.h>

#define WIND_DOWN_SECONDS 3

static void on_about(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    gtk_show_about_dialog(
        gtk_application_get_active_window(application), "program-name", "Headroom", "version",
        HR_VERSION, "logo-icon-name", HR_APP_ID, "license-type", GTK_LICENSE_BSD_3, "comments",
        _("See how hard your program presses on the memory system: when, in which code and on "
          "which data.\n\nThe stress score and the bandwidth–latency curves follow the Mess "
          "methodology of the Barcelona Supercomputing Center."),
        NULL);
}

static void on_new_window(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    hr_window_new(application, NULL);
}

/* Destroying the windows cancels their jobs, which then remove what they had half written. */
static gboolean close_windows(gpointer application)
{
    for (GList *windows; (windows = gtk_application_get_windows(application));)
        gtk_widget_destroy(windows->data);
    return G_SOURCE_REMOVE;
}

static gboolean give_up(gpointer application)
{
    g_application_quit(application);
    return G_SOURCE_REMOVE;
}

/* Work that cannot be cancelled, such as laying out a graph, must not keep the process alive. */
static void on_window_removed(GtkApplication *application)
{
    if (!gtk_application_get_windows(application))
        g_timeout_add_seconds(WIND_DOWN_SECONDS, give_up, application);
}

static void on_quit(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    close_windows(application);
}

static void add_shortcuts(GtkApplication *application)
{
    static const struct {
        const char *action;
        const char *keys[3];
    } shortcuts[] = {
        {"app.new-window", {"<Primary>n"}},
        {"app.quit", {"<Primary>q"}},
        {"app.dark", {"<Primary>d"}},
        {"win.open", {"<Primary>o"}},
        {"win.open-folder", {"<Primary><Shift>o"}},
        {"win.compare", {"<Primary><Shift>c"}},
        {"win.setup", {"<Primary>comma"}},
        {"win.close", {"<Primary>w"}},
        {"win.menu", {"F10"}},
        {"results.save", {"<Primary>s"}},
        {"results.report::pdf", {"<Primary>e"}},
        {"results.report::html", {"<Primary><Shift>e"}},
        {"results.paraver::open", {"<Primary>p"}},
        {"results.paraver::show", {"<Primary><Shift>p"}},
        {"results.go-back", {"<Primary>z", "<Alt>Left"}},
        {"results.worst-moment", {"<Primary>j"}},
        {"results.zoom-to-selection", {"<Primary>f"}},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++)
        gtk_application_set_accels_for_action(application, shortcuts[i].action, shortcuts[i].keys);

    const HrViewKind *const *views = hr_views();
    for (guint i = 0; views[i]; i++) {
        g_autofree char *action = g_strconcat("results.view::", views[i]->name, NULL);
        g_autofree char *key = g_strdup_printf("<Alt>%u", (i + 1) % 10);
        gtk_application_set_accels_for_action(application, action, (const char *[]){key, NULL});
    }
}

static void on_startup(GtkApplication *application)
{
    static const GActionEntry entries[] = {
        {"about", on_about},
        {"new-window", on_new_window},
        {"quit", on_quit},
    };
    GActionMap *map = G_ACTION_MAP(application);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), application);
    for (const char *const *key = (const char *[]){"dark", "colour-blind", NULL}; *key; key++) {
        g_autoptr(GAction) action = g_settings_create_action(hr_settings(), *key);
        g_action_map_add_action(map, action);
    }
    add_shortcuts(application);

    g_autoptr(GtkCssProvider) css = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(css, HR_RESOURCES "/style.css");
    gtk_style_context_add_provider_for_screen(gdk_screen_get_default(), GTK_STYLE_PROVIDER(css),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    gtk_window_set_default_icon_name(HR_APP_ID);
    g_unix_signal_add(SIGINT, close_windows, application);
    g_unix_signal_add(SIGTERM, close_windows, application);
}

static void on_activate(GtkApplication *application, const GPtrArray *openings)
{
    for (guint i = 0; i < MAX(openings->len, 1); i++)
        hr_window_new(application, i < openings->len ? openings->pdata[i] : NULL);
}

/* Until the user chooses here, a desktop's preference for dark windows counts. */
static void bind_theme(void)
{
    const char *property = "gtk-application-prefer-dark-theme";
    g_autoptr(GVariant) chosen = g_settings_get_user_value(hr_settings(), "dark");
    gboolean preferred;
    g_object_get(gtk_settings_get_default(), property, &preferred, NULL);
    if (preferred && !chosen)
        g_settings_set_boolean(hr_settings(), "dark", TRUE);
    g_settings_bind(hr_settings(), "dark", gtk_settings_get_default(), property,
                    G_SETTINGS_BIND_GET);
}

int hr_application_run(const GPtrArray *paths, const HrOptions *options)
{
    g_autoptr(GError) error = NULL;
    if (!hr_settings_load(&error)) {
        g_printerr("headroom: %s\n", error->message);
        return EXIT_FAILURE;
    }
    g_autoptr(GPtrArray) openings = g_ptr_array_new();
    gboolean study = g_strcmp0(hr_options_text(options, "view"), "scaling") == 0 &&
                     paths->len > 1 && paths->pdata[0];
    for (guint i = 0; i < (study ? 1 : paths->len); i++)
        g_ptr_array_add(openings, hr_opening_new(paths->pdata[i], options, NULL));
    if (study)
        hr_opening_set_runs(openings->pdata[0], paths, HR_STUDY_ALWAYS);

    bind_theme();
    g_set_application_name("Headroom");

    g_autoptr(GtkApplication) application =
        gtk_application_new(HR_APP_ID, G_APPLICATION_NON_UNIQUE);
    g_signal_connect(application, "startup", G_CALLBACK(on_startup), NULL);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), openings);
    g_signal_connect_after(application, "window-removed", G_CALLBACK(on_window_removed), NULL);
    return g_application_run(G_APPLICATION(application), 0, NULL);
}
