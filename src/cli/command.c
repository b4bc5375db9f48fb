/* Gives a command its options, and runs it. */
#include "cli/command.h"

#include "analysis/scope/placement.h"

static const HrOption format_options[] = {
    {"format", "text|csv|json", N_("How to print tables"), HR_OPTION_CHOICE}, {NULL}};
static const HrOption output_options[] = {{"output", "PATH", N_("Where to write"), .letter = 'o'},
                                          {NULL}};

static HrOptions *options_of(const HrCommand *command)
{
    HrCommandFlags flags = command->flags;
    HrOptions *options = hr_options_new();
    hr_options_declare(options, command->options);
    hr_options_declare(options, flags & HR_COMMAND_OUTPUT ? output_options : NULL);
    hr_options_declare(options, flags & HR_COMMAND_FORMAT ? format_options : NULL);
    hr_options_declare(options, flags & HR_COMMAND_TRACE ? hr_open_options : NULL);
    if (flags & (HR_COMMAND_QUERY | HR_COMMAND_SELECTION)) {
        hr_options_declare(options, hr_selection_options);
        hr_options_declare(options, hr_placement_options);
    }
    if (flags & HR_COMMAND_QUERY)
        hr_declare_table_options(options);
    if (flags & HR_COMMAND_PLOTS)
        hr_declare_plot_options(options);
    hr_options_declare(options, flags & HR_COMMAND_PAIR ? hr_second_options : NULL);
    return options;
}

int hr_command_main(const HrCommand *command, GStrv argv)
{
    g_autofree char *name = g_strdup_printf("headroom-cli %s", command->name);
    g_set_prgname(name);

    HrInvocation call = hr_call_begin(options_of(command));
    g_autoptr(GError) error = NULL;
    gboolean runs = (command->flags & HR_COMMAND_PROGRAM) != 0;
    for (GStrv word = argv; runs && *word && !call.program; word++) {
        if (g_str_equal(*word, "--")) {
            call.program = word + 1;
            *word = NULL;
        }
    }
    if (!hr_call_parse(&call, argv, command->usage, _(command->summary), &error))
        return hr_call_end(&call, error);
    if (call.n_args < command->min_args || call.n_args > command->max_args ||
        (runs && !(call.program && *call.program)))
        hr_fail(&error, HR_ERROR_USAGE, _("Usage: %s %s"), name, command->usage);
    else
        command->run(&call, &error);
    return hr_call_end(&call, error);
}
