/* A file that a run was recorded in: the machine that it describes, and the importer that reads the
 * rest. It is shared by reference. All numbers count from 0. */
#pragma once

#include "base/progress.h"
#include "platform/topology.h"

#define HR_MAX_THREADS (1u << 24)
#define HR_MAX_NODES (1u << 20)

/* What a run can hold, and so what a table or plot can need. */
typedef enum {
    HR_NEED_TRAFFIC = 1 << 0, /* readings of the memory controllers */
    HR_NEED_CURVES = 1 << 1,  /* a platform for each memory that has traffic */
    HR_NEED_CALLS = 1 << 2,
    HR_NEED_COMPUTING = 1 << 3,
    HR_NEED_FUNCTIONS = 1 << 4,
    HR_NEED_OPENMP = 1 << 5,
    HR_NEED_SAMPLES = 1 << 6, /* of the code */
    HR_NEED_MESSAGES = 1 << 7,
    HR_NEED_INSTRUCTIONS = 1 << 8,
    HR_NEED_CYCLES = 1 << 9,
    HR_NEED_MISSES = 1 << 10,
    HR_NEED_CPUS = 1 << 11,  /* which CPU each thread ran on */
    HR_NEED_LINES = 1 << 12, /* the code's files and lines */
    HR_NEED_STALLS = 1 << 13,
    HR_NEED_ACCESSES = 1 << 14,
    HR_NEED_LINKS = 1 << 15, /* readings of the links between sockets */
    HR_NEED_CODE = 1 << 21,  /* computing, functions, OpenMP regions or samples: any one */
    /* These are asked of the query. */
    HR_NEED_SECOND_RUN = 1 << 16,
    HR_NEED_TARGET = 1 << 17,     /* a platform to predict for */
    HR_NEED_STUDY = 1 << 18,      /* the runs of a scaling study */
    HR_NEED_ANY_ONE = 1 << 19,    /* any one of the others is enough */
    HR_NEED_OR_SUMMARY = 1 << 20, /* the option `baseline` will do for a second run */
} HrNeeds;

#define HR_NEED_ASKED (HR_NEED_SECOND_RUN | HR_NEED_TARGET | HR_NEED_STUDY | HR_NEED_OR_SUMMARY)
#define HR_NEED_STRESS (HR_NEED_TRAFFIC | HR_NEED_CURVES)
#define HR_NEED_CORE_COUNTERS (HR_NEED_INSTRUCTIONS | HR_NEED_CYCLES | HR_NEED_MISSES)
#define HR_NEED_ACTIVITY (HR_NEED_STALLS - HR_NEED_CALLS) /* all from calls to lines */
#define HR_NEED_ANYTHING (HR_NEED_ACTIVITY | HR_NEED_STALLS | HR_NEED_ACCESSES)

typedef struct {
    guint32 program, node;
    guint32 first_thread, n_threads;
} HrRank;

typedef struct {
    guint32 rank; /* into HrInput.ranks, which runs across all programs */
    guint32 program, node;
    gboolean is_stream; /* a device's queue of work, which is no core */
} HrThread;

typedef struct HrImporter HrImporter;
typedef struct HrRecording HrRecording;

/* An importer may put it at the start of a larger structure of its own. */
typedef struct HrInput {
    const HrImporter *importer;
    char *path;       /* absolute */
    char *stem;       /* `path` without the format's suffix */
    char *name;       /* the stem's last part, as UTF-8 */
    GStrv files;      /* `path` and its companions: what an output must never replace */
    guint64 size;     /* on disk */
    gint64 modified;  /* when, in nanoseconds */
    char *date;       /* of the run, or NULL */
    guint64 duration; /* as the file states it; records may lie past it */

    guint n_nodes, n_programs, n_ranks, n_threads;
    guint simulated_cores; /* above 0 if the threads are a simulator's tasks, on so many cores */
    GStrv node_names;
    HrRank *ranks;
    HrThread *threads;
    HrOffer *counters;
    HrTopology *topology;          /* of each node, or NULL */
    struct HrInput *counters_from; /* another input that has its memory counters, or NULL */

    char *cut_source;   /* the file that this one was cut from, or NULL */
    guint64 cut_offset; /* a time there is a time here plus this */
    gboolean is_result; /* Headroom or Mess-Paraver wrote it */
    gboolean synthetic;
    char *processor;     /* HrHost.processor of the machine that ran it, or NULL */
    gboolean anonymous;  /* nothing in it tells its machine from another, so no answer is kept */
    char *platform_hint; /* the platform that a synthetic run imitates, or NULL */
    HrNotices *notices;
} HrInput;

/* One file format. */
struct HrImporter {
    HrNeeds offers; /* what files of this format can hold */
    /* Whether the file is of this format. A folder that it accepts is one input. */
    gboolean (*probe)(const char *path);
    /* What the file says of itself. Only a format without a header reads far for that. */
    HrInput *(*describe)(const char *path, HrProgress *progress, GError **error);
    /* Fills an empty recording with the readings that its mapping asks for, and at least what is
     * `wanted` of the rest. A format without a header completes the input's machine here. */
    gboolean (*read)(HrRecording *recording, HrNeeds wanted, HrProgress *progress, GError **error);
    /* Sentences on how to record what the recording lacks. */
    char *(*advise)(const HrRecording *recording, HrNeeds lacking);
    GDestroyNotify clear; /* frees the importer's part of an input; may be NULL */
};

/* A zeroed structure of `size` bytes that starts with an input, which has one node and no ranks.
 * The path ends in a suffix of `suffix_length` bytes. */
gpointer hr_input_new(const HrImporter *importer, gsize size, const char *path,
                      gsize suffix_length);
HrInput *hr_input_ref(HrInput *input);
void hr_input_unref(HrInput *input);

/* Completes the machine from its HrRank, which it takes. Nodes without names get numbers. */
void hr_input_set_ranks(HrInput *input, GArray *ranks);
/* The same for a format that knows no ranks: takes the names of its nodes, one at least. */
void hr_input_set_nodes(HrInput *input, GStrv names);
/* Counts files as parts of the input, such as those in a folder that is an input. */
void hr_input_add_files(HrInput *input, GStrv paths);
static inline void hr_input_add_file(HrInput *input, const char *path)
{
    hr_input_add_files(input, (char *[]){(char *)path, NULL});
}

/* Fails if the file has changed since it was described, so that two readings would not agree. */
gboolean hr_input_check_unchanged(const HrInput *input, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrInput, hr_input_unref)
