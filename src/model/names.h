/* The names of a program's code, each once and by its meaning, however a file numbered it. Only
 * importers add to them. */
#pragma once

#include "base/interner.h"
#include "base/list.h"

#define HR_SITE_FRAMES 6
#define HR_NO_SITE G_MAXUINT32
#define HR_NO_REGION G_MAXUINT32

/* A place in the source. Equal places are one object, so pointers can be compared. */
typedef struct {
    const char *function; /* NULL if unknown */
    const char *file;     /* with its path where the input has one; NULL if unknown */
    guint line;           /* 0 if unknown */
    guint32 number;       /* into HrNames.places */
    const char *location; /* "lulesh.cc:1103", without the path; NULL if the file is unknown */
    gboolean is_system;   /* it is in the C library, MPI or the tracer, not in the program */
} HrPlace;

/* An MPI call made from one chain of callers. */
typedef struct {
    const char *name; /* "MPI_Allreduce"; equal names are one pointer */
    gboolean collective;
    guint n_frames;
    const HrPlace *frames[HR_SITE_FRAMES]; /* the program's known ones, innermost first */
    const HrPlace *place;                  /* the first of them, or a place with nothing known */
} HrSite;

/* The code that runs between two sites. */
typedef struct {
    guint32 from, to; /* HR_NO_SITE before a thread's first call and after its last */
    /* Where it starts and ends, in the innermost function that both sites' callers share; if they
     * share none, their outermost known frames. */
    const HrPlace *start, *end;
} HrComputation;

/* A function or parallel region, as entered from within another. Together they form a tree. */
typedef struct {
    const HrPlace *place;
    guint32 parent;          /* or HR_NO_REGION */
    gboolean self_scheduled; /* its threads take tasks, or chunks of a loop, as they become free */
} HrRegion;

typedef struct {
    GPtrArray *places; /* of HrPlace; the first has nothing known */
    HR_LIST(HrSite) sites;
    HR_LIST(HrComputation) computations;
    HR_LIST(HrRegion) regions;

    gboolean has_system_frames, has_program_frames; /* among the callers of any site */

    const HrPlace *nowhere;
    HrInterner place_ids, site_ids, computation_ids, region_ids;
    GStringChunk *strings;
    GHashTable *functions; /* each symbol's readable name */
    GRecMutex lock;        /* of texts and places, which an importer may add from several threads */
} HrNames;

HrNames *hr_names_new(void);
/* Frees what finds sites, computations and regions. None may be added afterwards. */
void hr_names_close(HrNames *names);
void hr_names_free(HrNames *names);

/* Each adds what it is given unless that is there already, and returns it or its number. */

/* A lasting copy, as valid UTF-8; NULL gives NULL. */
const char *hr_names_text(HrNames *names, const char *text);
/* The function's name is made readable. `module` is the library or program that holds it. */
const HrPlace *hr_names_place_in(HrNames *names, const char *function, const char *file, guint line,
                                 const char *module);
const HrPlace *hr_names_place(HrNames *names, const char *function, const char *file, guint line);
/* `frames` are HR_SITE_FRAMES places, innermost first. The system's, and those with nothing known,
 * are left out. */
guint32 hr_names_site(HrNames *names, const char *name, gboolean collective,
                      const HrPlace *const *frames);
guint32 hr_names_computation(HrNames *names, guint32 from, guint32 to);
guint32 hr_names_region(HrNames *names, guint32 parent, const HrPlace *place);

static inline gboolean hr_place_is_known(const HrPlace *place)
{
    return place->function || place->file;
}

/* "lulesh.cc:1103", or without a line just the file's name. */
char *hr_location_new(const char *file, guint line);
/* "CalcForce (lulesh.cc:1103)", or as much of it as is known; NULL if nothing is. */
char *hr_place_describe(const HrPlace *place);
