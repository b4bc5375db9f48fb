/* mess-prv and profet: the conversion under Mess-Paraver's command line, which Paraver calls. */
#include "cli/conversion.h"
#include "import/inputs.h"
#include "platform/choice.h"

#include <unistd.h>

enum {
    INPUT,
    OUTPUT,
    CONFIG,
    N_ARGS
};

static const HrOption own_options[] = {
    {"memory-channel", NULL, N_("One row per memory channel, not per socket"), .letter = 'm'},
    HR_KEEP_ORIGINAL_OPTION,
    {"no-warnings", NULL, N_("Leave out the warnings about the curves’ range"), .letter = 'w'},
    {"quiet", NULL, N_("Print no progress, summary or links"), .letter = 'q'},
    {"plot-interactive", NULL, N_("Open the window on the results"), .letter = 'I'},
    {"expert", NULL, N_("There, draw the curves of each socket apart"), .letter = 'e'},
    {"print-supported-systems", NULL, N_("List the platforms"), .letter = 'p'},
    {"version", NULL, N_("Print the version"), .letter = 'v'},
    /* These two are set from --memory-channel and the config. */
    {"per-channel"},
    {"platform", "CONFIG"},
    /* The records are to be Mess-Paraver's, and no others. */
    {"no-budget", .fallback = "true"},
    {NULL},
};

static gboolean parse(HrInvocation *call, GStrv argv, GError **error)
{
    hr_options_declare(call->options, own_options);
    hr_options_declare(call->options, hr_open_options);
    g_autofree char *configs = g_strdup_printf(
        _("A config for each built-in platform is in %s; ask.json there opens the wizard."),
        HR_PKGDATADIR "/configs");
    g_autofree char *summary = g_strconcat(
        _("Write the memory metrics as a Paraver trace, with views for it"), ".\n", configs, NULL);
    return hr_call_parse(call, argv, "IN.prv OUT.prv|FOLDER CONFIG.json", summary, error);
}

/* In a folder, Mess-Paraver gives the output the input's name. */
static char *output_path(const char *output, const char *input)
{
    if (!g_file_test(output, G_FILE_TEST_IS_DIR) && !g_str_has_suffix(output, "/"))
        return g_strdup(output);
    g_autofree char *name = g_path_get_basename(input);
    return g_build_filename(output, name, NULL);
}

static void pass_on(GStrvBuilder *words, const HrOptions *options, const char *name)
{
    if (!hr_options_given(options, name))
        return;
    g_autofree char *word = hr_options_find(options, name)->argument
                                ? g_strdup_printf("--%s=%s", name, hr_options_text(options, name))
                                : g_strdup_printf("--%s", name);
    g_strv_builder_add(words, word);
}

/* With no result, the window opens its wizard. */
static gboolean open_window(const char *program, const HrInvocation *call, const char *input,
                            const char *output, const HrConverted *result, GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, program);
    g_strv_builder_add(words, result ? "--result" : "--output");
    g_strv_builder_add(words, result ? result->trace : output);

    static const char *const passed_on[] = {"per-channel", "keep-original", "expert", "jobs", NULL};
    for (const char *const *name = passed_on; *name; name++)
        pass_on(words, call->options, *name);
    for (const HrOption *option = hr_open_options; option->name; option++)
        pass_on(words, call->options, option->name);
    g_autofree char *trace = hr_absolute_path(input);
    g_strv_builder_add(words, trace);

    g_auto(GStrv) argv = g_strv_builder_end(words);
    if (!hr_call_get(call, "quiet"))
        hr_terminal_say(
            "%s", result ? _("The Headroom window is opening on the results.")
                         : _("Choose the platform in the Headroom window, which is opening."));
    return hr_launch_window(argv, error);
}

/* Paraver always passes -w, so it silences only what Mess-Paraver warned of, never the news that
 * data is missing or assumed. */
static void drop_warnings(HrNotices *notices)
{
    hr_notices_remove(notices, "past-curve");
    hr_notices_remove(notices, "often-past-curve");
    hr_notices_remove(notices, "far-ratio");
}

static gboolean convert(HrInvocation *call, GError **error)
{
    if (call->n_args != N_ARGS)
        return hr_fail(error, HR_ERROR_USAGE,
                       _("Give the input trace, the output trace or folder, and the config."));
    gboolean quiet = hr_call_get(call, "quiet") != NULL,
             interactive = hr_call_get(call, "plot-interactive") != NULL;
    call->progress = hr_terminal_progress(quiet                   ? HR_BAR_NONE
                                          : isatty(STDOUT_FILENO) ? HR_BAR_TERMINAL
                                                                  : HR_BAR_PARAVER);
    hr_options_set(call->options, "per-channel", hr_call_get(call, "memory-channel"), NULL);
    g_autofree char *input = hr_inputs_find_one(call->args[INPUT], error);
    if (!input)
        return FALSE;

    g_autofree char *output = output_path(call->args[OUTPUT], input),
                    *window = hr_launch_find_window();
    if (window && hr_spec_asks_user(call->args[CONFIG]))
        return open_window(window, call, input, output, NULL, error);

    hr_options_set(call->options, "platform", call->args[CONFIG], NULL);
    g_autoptr(HrConverted) converted = hr_call_convert(call, input, output, quiet, error);
    if (hr_call_get(call, "no-warnings"))
        drop_warnings(call->notices);
    if (!converted)
        return FALSE;
    if (!quiet)
        hr_launch_print_links(converted);
    if (interactive && !window && !quiet)
        hr_terminal_say("%s",
                        _("There is no display or no desktop program here, so no window opens."));
    return !interactive || !window || open_window(window, call, input, output, converted, error);
}

int main(int argc, char **argv)
{
    hr_init();
    HrInvocation call = hr_call_begin(hr_options_new());
    g_autoptr(GError) error = NULL;
    if (!parse(&call, argv, &error))
        return hr_call_end(&call, error);

    if (hr_call_get(&call, "version")) {
        printf("%s version %s (Headroom)\n", g_get_prgname(), HR_VERSION);
    } else if (hr_call_get(&call, "print-supported-systems")) {
        call.n_args = 0;
        hr_platforms_command.run(&call, &error);
    } else {
        convert(&call, &error);
    }
    return hr_call_end(&call, error);
}
