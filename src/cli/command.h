/* A command of headroom-cli, and what it was called with. */
#pragma once

#include "analysis/area.h"
#include "cli/terminal.h"
#include "report/table-format.h"

/* The shared options that a command takes besides its own. */
typedef enum {
    HR_COMMAND_TRACE = 1 << 0,  /* --platform, --mapping and the others that opening a trace uses */
    HR_COMMAND_QUERY = 1 << 1,  /* --from, --to, --nodes, --sockets, --ranks, and the areas' own */
    HR_COMMAND_FORMAT = 1 << 2, /* --format */
    HR_COMMAND_OUTPUT = 1 << 3, /* -o, --output */
    HR_COMMAND_PLOTS = 1 << 4,  /* the style, and the plots' own */
    HR_COMMAND_SELECTION = 1 << 5, /* of HR_COMMAND_QUERY, just the selection and the placement */
    HR_COMMAND_PAIR = 1 << 6,      /* --platform-b and the others of hr_second_options */
} HrCommandFlags;

typedef struct {
    GStrv args; /* after the command's name, without the options */
    guint n_args;
    GHashTable *options; /* each given option's last value; see base/options.h */
    GHashTable *lists;   /* and all its values, as a GStrv */
    HrFormat format;
    HrProgress *progress; /* the terminal's bar */
    HrNotices *notices;   /* printed after the command, even if it fails */
    int status;           /* set to 1 to fail with no further message */
} HrInvocation;

typedef struct {
    const char *name;
    const char *usage;   /* its arguments, as in "TRACE -o FILE" */
    const char *summary; /* marked with N_() */
    guint min_args, max_args;
    HrCommandFlags flags;
    const HrOption *options; /* or NULL */

    /* HR_ERROR_USAGE gives exit status 2, and any other error 1. */
    gboolean (*run)(HrInvocation *call, GError **error);
} HrCommand;

extern const HrCommand hr_info_command, hr_convert_command, hr_show_command, hr_plot_command,
    hr_report_command, hr_flow_command, hr_compare_command, hr_predict_command,
    hr_platforms_command, hr_sample_command;

/* Parses the arguments, of which the first is the command's name, runs the command and returns the
 * exit status. */
int hr_command_main(const HrCommand *command, GStrv argv);

/* An empty invocation; acting on its --jobs and --format; and printing its notices and error,
 * freeing it and giving the exit status. */
HrInvocation hr_call_begin(HrBar bar);
gboolean hr_call_apply(HrInvocation *call, GError **error);
int hr_call_end(HrInvocation *call, const GError *error);

/* NULL if the option was not given. */
static inline const char *hr_call_get(const HrInvocation *call, const char *name)
{
    return g_hash_table_lookup(call->options, name);
}

/* Every value of an option that may be repeated, or NULL. */
static inline const char *const *hr_call_all(const HrInvocation *call, const char *name)
{
    return g_hash_table_lookup(call->lists, name);
}

/* Sets an option to the NULL-terminated values. */
void hr_call_set(HrInvocation *call, const char *name, const char *const *values);

/* Like hr_call_get(), but its absence is a usage error. */
const char *hr_call_require(const HrInvocation *call, const char *name, GError **error);

/* Prints a table in the chosen format, and takes over its notices. */
gboolean hr_call_print(HrInvocation *call, const HrTable *table, GError **error);

/* Takes over the notices about one of several traces, each under that name. */
void hr_call_notice_all(HrInvocation *call, const char *trace, const HrNotices *notices);

typedef enum {
    HR_OPEN_ANALYSES = 1 << 0, /* collect for every analysis, not just the memory counters */
    HR_OPEN_CURVES = 1 << 1,   /* a platform must be settled; otherwise one is used if it can be */
    HR_OPEN_MEMORY = 1 << 2,   /* a trace without memory counters is refused before it is read */
    HR_OPEN_LENIENT = 1 << 3,  /* a missing write share is no error: the traffic is just unused */
    HR_OPEN_NO_SERIES =
        1 << 4, /* the caller streams the readings, and gathers the notices itself */
} HrOpenFlags;

/* Opens a trace as the HR_COMMAND_TRACE options say. Reports into the progress's current stage. */
HrRun *hr_call_open(HrInvocation *call, const char *path, HrOpenFlags flags, GError **error);

/* The same, with the selection and all options in a query; the run's notices go to the call's. */
HrQuery *hr_call_query(HrInvocation *call, const char *path, HrOpenFlags flags, GError **error);

extern const HrOption hr_second_options[];

/* The same for a NULL-terminated list of one or two traces; the second is the query's other run.
 * It starts the progress's first stages. */
HrQuery *hr_call_query_pair(HrInvocation *call, GStrv paths, HrOpenFlags flags, GError **error);
