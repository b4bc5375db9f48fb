/* headroom-cli: picks the command and hands over to it. */
#include "cli/command.h"

static const HrCommand *const commands[] = {
    &hr_info_command,      &hr_convert_command, &hr_show_command,    &hr_plot_command,
    &hr_report_command,    &hr_flow_command,    &hr_compare_command, &hr_check_command,
    &hr_predict_command,   &hr_measure_command, &hr_record_command,  &hr_doctor_command,
    &hr_platforms_command, &hr_sample_command,
};

static void print_help(FILE *stream)
{
    fprintf(stream, "%s\n\n",
            _("Usage: headroom-cli COMMAND [OPTION…]\n\n"
              "Shows how hard a traced program presses on the memory system."));
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %s %s\n      %s\n", commands[i]->name, commands[i]->usage,
                _(commands[i]->summary));
    fprintf(
        stream, "\n%s\n",
        _("TRACE is a .prv, a .prv.gz, one of its companions, or a folder that holds one trace.\n"
          "It can also be what record, perf stat -I, PCM, LIKWID, AMD uProf or mess-profiler\n"
          "wrote, or a ClusterCockpit job.\n"
          "Run “headroom-cli COMMAND --help” for a command’s options."));
}

int main(int argc, char **argv)
{
    hr_init();
    if (argc < 2) {
        print_help(stderr);
        return 2;
    }

    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(argv[1], commands[i]->name))
            return hr_command_main(commands[i], argv + 1);

    g_set_prgname("headroom-cli");
    g_autoptr(GError) error = NULL;
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1]))
        print_help(stdout);
    else if (g_str_equal(argv[1], "--version"))
        puts("headroom-cli " HR_VERSION);
    else if (g_file_test(argv[1], G_FILE_TEST_EXISTS))
        hr_fail(&error, HR_ERROR_USAGE,
                _("Put a command before the trace, as in “headroom-cli show findings %s”."),
                argv[1]);
    else
        hr_fail(&error, HR_ERROR_USAGE, _("There is no command “%s”."), argv[1]);
    return hr_terminal_finish(error);
}
