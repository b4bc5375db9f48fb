#include "cli/command.h"

#include "analysis/memory/bands.h"
#include "analysis/program/program.h"
#include "plot/export.h"

static const HrOption trace_options[] = {
    {"platform", "PLATFORM",
     N_("A platform’s id, a Mess-Paraver config, or a curve file or folder; give it twice for DDR "
        "and HBM")},
    {"clock", "GHZ", N_("The processor’s clock, for curves that do not state it")},
    {"force", NULL, N_("Accept a platform that is made for other counters")},
    {"mapping", "FILE", N_("A counter mapping, applied on top of the built-in rules")},
    {"topology", "FILE", N_("An hwloc XML file that tells which socket each CPU is on")},
    {"write-share", "PERCENT",
     N_("The share of writes to assume for counters that do not split them from reads")},
    {"classic", NULL, N_("Keep the curves’ noise, as Mess-Paraver does")},
    {NULL},
};

static const HrOption selection_options[] = {
    {"from", "TIME", N_("Start here, as in 1.5s or 20ms")},
    {"to", "TIME", N_("End here")},
    {"nodes", "LIST", N_("Only these nodes, by name or by number from 0, as in 0,2,4-7")},
    {"sockets", "LIST", N_("Only these sockets of each node")},
    {"ranks", "LIST", N_("Only these ranks, from 0")},
    {NULL},
};

static const HrOption format_options[] = {{"format", "FORMAT", N_("text, csv or json")}, {NULL}};
static const HrOption output_options[] = {{"output", "PATH", N_("Where to write")}, {NULL}};
static const HrOption common_options[] = {
    {"jobs", "N", N_("How many threads to use; by default, the CPUs that this job was given")},
    {NULL},
};

/* Several tables or plots may offer one option. */
static void add_options(GPtrArray *all, const HrOption *options)
{
    for (; options && options->name; options++) {
        guint i = 0;
        while (i < all->len && !g_str_equal(((const HrOption *)all->pdata[i])->name, options->name))
            i++;
        if (i == all->len)
            g_ptr_array_add(all, (gpointer)options);
    }
}

static GPtrArray *list_options(const HrCommand *command)
{
    HrCommandFlags flags = command->flags;
    GPtrArray *all = g_ptr_array_new();
    add_options(all, command->options);
    add_options(all, flags & HR_COMMAND_OUTPUT ? output_options : NULL);
    add_options(all, flags & HR_COMMAND_FORMAT ? format_options : NULL);
    add_options(all, flags & HR_COMMAND_TRACE ? trace_options : NULL);
    add_options(all, flags & (HR_COMMAND_QUERY | HR_COMMAND_SELECTION) ? selection_options : NULL);
    add_options(all, flags & HR_COMMAND_SELECTION ? hr_program_area.options : NULL);
    add_options(all, flags & HR_COMMAND_QUERY ? hr_band_options : NULL);
    for (const HrArea *const *area = hr_areas(); flags & HR_COMMAND_QUERY && *area; area++)
        add_options(all, (*area)->options);
    for (const HrPlotKind *const *kind = hr_plot_kinds(); flags & HR_COMMAND_PLOTS && *kind; kind++)
        add_options(all, (*kind)->options);
    add_options(all, flags & HR_COMMAND_PLOTS ? hr_style_options : NULL);
    add_options(all, flags & HR_COMMAND_PAIR ? hr_second_options : NULL);
    add_options(all, common_options);
    return all;
}

typedef struct {
    gboolean on;
    GStrv values;
} Given;

/* Values are taken as file names, which no locale can refuse. */
static GOptionEntry make_entry(const HrOption *option, Given *given)
{
    return (GOptionEntry){
        .long_name = option->name,
        .short_name = g_str_equal(option->name, "output") ? 'o' : '\0',
        .flags = G_OPTION_FLAG_NONE,
        .arg = option->argument ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
        .arg_data = option->argument ? (gpointer)&given->values : (gpointer)&given->on,
        .description = option->help,
        .arg_description = option->argument,
    };
}

static void keep_given(HrInvocation *call, const HrOption *option, Given *given)
{
    if (given->values)
        hr_call_set(call, option->name, (const char *const *)given->values);
    else if (given->on)
        hr_call_set(call, option->name, (const char *[]){"true", NULL});
    g_strfreev(given->values);
}

static gboolean parse(const HrCommand *command, GStrv argv, HrInvocation *call, GError **error)
{
    g_autoptr(GPtrArray) options = list_options(command);
    g_autofree Given *given = g_new0(Given, options->len);
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, options->len + 2);
    for (guint i = 0; i < options->len; i++)
        entries[i] = make_entry(options->pdata[i], &given[i]);
    entries[options->len] =
        (GOptionEntry){G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &call->args};

    g_autoptr(GOptionContext) context = g_option_context_new(command->usage);
    g_option_context_set_summary(context, _(command->summary));
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) cause = NULL;
    gboolean parsed = g_option_context_parse_strv(context, &words, &cause);

    for (guint i = 0; i < options->len; i++)
        keep_given(call, options->pdata[i], &given[i]);
    if (!parsed)
        return hr_fail(error, HR_ERROR_USAGE, "%s", cause->message);

    call->args = call->args ? call->args : g_new0(char *, 1);
    call->n_args = g_strv_length(call->args);
    if (call->n_args < command->min_args || call->n_args > command->max_args)
        return hr_fail(error, HR_ERROR_USAGE, _("Usage: %s %s"), g_get_prgname(), command->usage);
    return TRUE;
}

int hr_command_main(const HrCommand *command, GStrv argv)
{
    g_autofree char *name = g_strdup_printf("headroom-cli %s", command->name);
    g_set_prgname(name);

    HrInvocation call = hr_call_begin(HR_BAR_TERMINAL);
    g_autoptr(GError) error = NULL;
    if (parse(command, argv, &call, &error) && hr_call_apply(&call, &error))
        command->run(&call, &error);
    return hr_call_end(&call, error);
}
