/* Derives the plots' theme from a widget's colours and the user's settings. */
#include "app/theme.h"

#include "app/settings.h"

#define SESSION_KEY "hr-themed-session"

gboolean hr_theme_is_dark(GtkWidget *widget)
{
    GdkRGBA text = {0};
    gtk_style_context_lookup_color(gtk_widget_get_style_context(widget), "theme_fg_color", &text);
    return (text.red + text.green + text.blue) / 3 > 0.5;
}

static void update(GtkWidget *widget)
{
    HrSession *session = g_object_get_data(G_OBJECT(widget), SESSION_KEY);
    gboolean colour_blind = g_settings_get_boolean(hr_settings(), "colour-blind");

    hr_session_set_option(session, "theme", hr_theme_is_dark(widget) ? "dark" : NULL);
    hr_session_set_option(session, "palette", colour_blind ? "colour-blind" : NULL);
}

void hr_theme_follow(GtkWidget *widget, HrSession *session)
{
    g_object_set_data_full(G_OBJECT(widget), SESSION_KEY, g_object_ref(session), g_object_unref);
    g_signal_connect_object(hr_settings(), "changed::colour-blind", G_CALLBACK(update), widget,
                            G_CONNECT_SWAPPED);
    g_signal_connect_after(widget, "style-updated", G_CALLBACK(update), NULL);
    update(widget);
}
