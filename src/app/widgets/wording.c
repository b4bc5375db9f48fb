/* Lists the controls that stand for options, and rewords messages with them. */
#include "app/widgets/wording.h"

#include "analysis/predict/inputs.h"

const char *hr_control_title(const char *option)
{
    static const struct {
        const char *option, *title;
    } controls[] = {
        {"with-startup", N_("Count start-up")}, {"main-loop", N_("Main loop")},
        {"scaling", N_("Kind of scaling")},     {"fast-memory", N_("Fast memory of a node")},
        {"write-share", N_("Share of writes")}, {"on", N_("With the memory of")},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(controls); i++)
        if (g_str_equal(option, controls[i].option))
            return _(controls[i].title);
    for (guint i = 0; i < HR_CORE_PARAMETERS; i++)
        if (g_str_equal(option, hr_predict_options[i].name))
            return _(hr_core_parameters[i].title);
    return NULL;
}

char *hr_window_wording(const char *message)
{
    GString *text = g_string_new(NULL);
    const char *rest = message;
    for (const char *dashes; (dashes = strstr(rest, "--"));) {
        g_autofree char *option = g_strndup(dashes + 2, strspn(dashes + 2, G_CSET_a_2_z "-"));
        gboolean starts_word = dashes == message || strchr(" (\n", dashes[-1]);
        const char *title = starts_word ? hr_control_title(option) : NULL;
        g_string_append_len(text, rest, dashes - rest);
        g_string_append_printf(text, title ? "“%s”" : "--%s", title ? title : option);
        rest = dashes + 2 + strlen(option);
    }
    return g_string_free(g_string_append(text, rest), FALSE);
}
