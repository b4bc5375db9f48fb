/* mess-prv and profet: the conversion under Mess-Paraver's command line, which Paraver calls. */
#include "cli/conversion.h"
#include "cli/launch.h"
#include "platform/choice.h"

#include <unistd.h>

enum {
    INPUT,
    OUTPUT,
    CONFIG,
    N_ARGS
};

typedef struct {
    gboolean per_channel, keep_original, no_warnings, quiet, interactive, expert, systems, version,
        classic, force;
    char *mapping, *write_share, *jobs;
    GStrv args;
} Flags;

static void flags_clear(Flags *flags)
{
    g_free(flags->mapping);
    g_free(flags->write_share);
    g_free(flags->jobs);
    g_strfreev(flags->args);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static gboolean parse(Flags *flags, GStrv argv, GError **error)
{
    const GOptionEntry entries[] = {
        {"memory-channel", 'm', 0, G_OPTION_ARG_NONE, &flags->per_channel,
         N_("One row per memory channel, not per socket")},
        {"keep-original", 'k', 0, G_OPTION_ARG_NONE, &flags->keep_original,
         N_("Keep the program’s own records beside the memory rows")},
        {"no-warnings", 'w', 0, G_OPTION_ARG_NONE, &flags->no_warnings,
         N_("Leave out the warnings about the curves’ range")},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &flags->quiet,
         N_("Print no progress, summary or links")},
        {"plot-interactive", 'I', 0, G_OPTION_ARG_NONE, &flags->interactive,
         N_("Open the window on the results")},
        {"expert", 'e', 0, G_OPTION_ARG_NONE, &flags->expert,
         N_("There, draw the curves of each socket apart")},
        {"print-supported-systems", 'p', 0, G_OPTION_ARG_NONE, &flags->systems,
         N_("List the platforms")},
        {"version", 'v', 0, G_OPTION_ARG_NONE, &flags->version, N_("Print the version")},
        {"classic", 0, 0, G_OPTION_ARG_NONE, &flags->classic,
         N_("Keep the curves’ noise, as Mess-Paraver does")},
        {"force", 0, 0, G_OPTION_ARG_NONE, &flags->force,
         N_("Accept a platform that is made for other counters")},
        {"mapping", 0, 0, G_OPTION_ARG_FILENAME, &flags->mapping,
         N_("A counter mapping, applied on top of the built-in rules"), "FILE"},
        {"write-share", 0, 0, G_OPTION_ARG_FILENAME, &flags->write_share,
         N_("The share of writes to assume for counters that do not split them from reads"),
         "PERCENT"},
        {"jobs", 0, 0, G_OPTION_ARG_FILENAME, &flags->jobs,
         N_("How many threads to use; by default, the CPUs that this job was given"), "N"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->args},
        {NULL},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("IN.prv OUT.prv|FOLDER CONFIG.json");
    g_autofree char *configs = g_strdup_printf(
        _("A config for each built-in platform is in %s; ask.json there opens the wizard."),
        HR_PKGDATADIR "/configs");
    g_option_context_set_summary(
        context, _("Write the memory metrics as a Paraver trace, with views for it"));
    g_option_context_set_description(context, configs);
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);

    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause))
        return hr_fail(error, HR_ERROR_USAGE, "%s", cause->message);
    return flags->version || flags->systems ||
           (flags->args && g_strv_length(flags->args) == N_ARGS) ||
           hr_fail(error, HR_ERROR_USAGE,
                   _("Give the input trace, the output trace or folder, and the config."));
}

static void set_option(HrInvocation *call, const char *name, const char *value)
{
    if (value)
        hr_call_set(call, name, (const char *[]){value, NULL});
}

static void set_options(HrInvocation *call, const Flags *flags)
{
    set_option(call, "per-channel", flags->per_channel ? "true" : NULL);
    set_option(call, "keep-original", flags->keep_original ? "true" : NULL);
    set_option(call, "classic", flags->classic ? "true" : NULL);
    set_option(call, "force", flags->force ? "true" : NULL);
    set_option(call, "mapping", flags->mapping);
    set_option(call, "write-share", flags->write_share);
    set_option(call, "jobs", flags->jobs);
    set_option(call, "platform", flags->args[CONFIG]);
}

/* In a folder, Mess-Paraver gives the output the input's name. */
static char *output_path(const Flags *flags, const char *input)
{
    const char *output = flags->args[OUTPUT];
    if (!g_file_test(output, G_FILE_TEST_IS_DIR) && !g_str_has_suffix(output, "/"))
        return g_strdup(output);
    g_autofree char *name = g_path_get_basename(input);
    return g_build_filename(output, name, NULL);
}

/* With no result, the window opens its wizard. */
static gboolean open_window(const char *program, const Flags *flags, const HrInvocation *call,
                            const char *input, const char *output, const HrConverted *result,
                            GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, program);
    g_strv_builder_add_many(words, result ? "--result" : "--output",
                            result ? result->trace : output, NULL);

    GHashTableIter iter;
    g_hash_table_iter_init(&iter, call->options);
    for (gpointer name, value; g_hash_table_iter_next(&iter, &name, &value);) {
        g_autofree char *word = g_str_equal(value, "true")
                                    ? g_strdup_printf("--%s", (char *)name)
                                    : g_strdup_printf("--%s=%s", (char *)name, (char *)value);
        g_strv_builder_add(words, word);
    }
    if (flags->expert)
        g_strv_builder_add(words, "--expert");
    g_autofree char *trace = hr_absolute_path(input);
    g_strv_builder_add(words, trace);

    g_auto(GStrv) argv = g_strv_builder_end(words);
    if (!flags->quiet)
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
    hr_notices_remove(notices, "far-ratio");
}

static gboolean convert(const Flags *flags, HrInvocation *call, GError **error)
{
    set_options(call, flags);
    g_autofree char *input =
        hr_call_apply(call, error) ? hr_trace_find(flags->args[INPUT], error) : NULL;
    if (!input)
        return FALSE;

    g_autofree char *output = output_path(flags, input), *window = hr_launch_find_window();
    if (window && hr_spec_asks_user(flags->args[CONFIG])) {
        g_hash_table_remove(call->options, "platform");
        return open_window(window, flags, call, input, output, NULL, error);
    }

    g_autoptr(HrConverted) converted = hr_call_convert(call, input, output, flags->quiet, error);
    if (flags->no_warnings)
        drop_warnings(call->notices);
    if (!converted)
        return FALSE;

    if (!flags->quiet)
        hr_launch_print_links(converted);
    if (flags->interactive && !window && !flags->quiet)
        hr_terminal_say("%s",
                        _("There is no display or no desktop program here, so no window opens."));
    return !flags->interactive || !window ||
           open_window(window, flags, call, input, output, converted, error);
}

int main(int argc, char **argv)
{
    hr_init();
    g_auto(Flags) flags = {0};
    g_autoptr(GError) error = NULL;
    if (!parse(&flags, argv, &error))
        return hr_terminal_finish(error);

    HrInvocation call = hr_call_begin(flags.quiet             ? HR_BAR_NONE
                                      : isatty(STDOUT_FILENO) ? HR_BAR_TERMINAL
                                                              : HR_BAR_PARAVER);
    if (flags.version)
        printf("%s version %s (Headroom)\n", g_get_prgname(), HR_VERSION);
    else if (flags.systems)
        hr_platforms_command.run(&call, &error);
    else
        convert(&flags, &call, &error);
    return hr_call_end(&call, error);
}
