/* A command of headroom-cli, and what it was called with. */
#pragma once

#include "cli/terminal.h"
#include "import/open.h"
#include "report/features.h"
#include "report/table-format.h"

/* The shared options that a command takes besides its own. */
typedef enum {
    HR_COMMAND_TRACE = 1 << 0,  /* --platform, --mapping and the others that opening a trace uses */
    HR_COMMAND_QUERY = 1 << 1,  /* --from and the rest of the selection, and the areas' own */
    HR_COMMAND_FORMAT = 1 << 2, /* --format */
    HR_COMMAND_OUTPUT = 1 << 3, /* -o, --output */
    HR_COMMAND_PLOTS = 1 << 4,  /* the style, and the plots' own */
    HR_COMMAND_SELECTION = 1 << 5, /* of HR_COMMAND_QUERY, just the selection and the placement */
    HR_COMMAND_PAIR = 1 << 6,      /* --platform-b and the others of hr_second_options */
    HR_COMMAND_PROGRAM = 1 << 7,   /* a program and its arguments must follow "--" */
} HrCommandFlags;

typedef struct {
    GStrv args; /* after the command's name, without the options */
    guint n_args;
    HrOptions *options;
    HrFormat format;
    HrProgress *progress; /* the terminal's bar */
    HrNotices *notices;   /* printed after the command, even if it fails */
    int status;           /* the exit status, if the command gives no error */
    GStrv program;        /* see HR_COMMAND_PROGRAM */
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
    hr_report_command, hr_flow_command, hr_compare_command, hr_check_command, hr_predict_command,
    hr_platforms_command, hr_sample_command, hr_measure_command, hr_record_command,
    hr_doctor_command;

/* Parses the arguments, of which the first is the command's name, runs the command and returns the
 * exit status. */
int hr_command_main(const HrCommand *command, GStrv argv);

/* An invocation of a program with its own options, which it takes; parsing its arguments; and
 * printing its notices and error, freeing it and giving the exit status. */
HrInvocation hr_call_begin(HrOptions *options);
gboolean hr_call_parse(HrInvocation *call, GStrv argv, const char *usage, const char *summary,
                       GError **error);
int hr_call_end(HrInvocation *call, const GError *error);

static inline const char *hr_call_get(const HrInvocation *call, const char *name)
{
    return hr_options_text(call->options, name);
}

/* Like hr_call_get(), but its absence is a usage error. */
const char *hr_call_require(const HrInvocation *call, const char *name, GError **error);

/* Prints the names and summaries of the tables or, for `plots`, the plots. */
gboolean hr_call_list(HrInvocation *call, gboolean plots, GError **error);

/* Prints a table in the chosen format, and takes over its notices. */
gboolean hr_call_print(HrInvocation *call, const HrTable *table, GError **error);

extern const HrOption hr_selection_options[], hr_second_options[];

/* Opens a run with the call's options, and selects in it as they say. Reports into the progress's
 * current stage. */
HrQuery *hr_call_open(HrInvocation *call, HrRequest request, GError **error);

/* The same, strictly; the run's notices go to the call's. */
HrQuery *hr_call_query(HrInvocation *call, const char *path, HrNeeds needs, HrNeeds uses,
                       GError **error);

/* The same for a NULL-terminated list of one or two traces; of two, the first may be a saved
 * summary. It starts the progress's first stages. */
HrQuery *hr_call_query_pair(HrInvocation *call, GStrv paths, HrNeeds needs, HrNeeds uses,
                            GError **error);

/* The same for the runs of a scaling study, or their folders. The query is about the largest. */
HrQuery *hr_call_study(HrInvocation *call, GStrv paths, HrNeeds needs, HrNeeds uses,
                       GError **error);

/* Whether the paths are meant as a study: over two, a folder with runs of several sizes, or any
 * with --scaling. */
gboolean hr_call_names_study(const HrInvocation *call, GStrv paths);
