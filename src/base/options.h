/* Named settings of commands, tables and plots. Each is declared once, and its text is parsed when
 * it is set, so that reading one cannot fail. */
#pragma once

#include "base/common.h"

typedef enum {
    HR_OPTION_TEXT,
    HR_OPTION_NUMBER, /* from `min` to `max` */
    HR_OPTION_COUNT,  /* likewise, and whole */
    HR_OPTION_CHOICE, /* one of the words in `argument`, as in "light|dark": its place, from 0 */
    HR_OPTION_TIME,   /* with its unit: nanoseconds, `min` at least */
    HR_OPTION_SIZE,   /* with its unit: bytes */
} HrOptionType;

typedef gpointer (*HrOptionParser)(const char *text, GError **error);

/* It is `--NAME` on the command line. Lists end with a NULL name. */
typedef struct {
    const char *name;
    const char *argument; /* as in "SIZE"; NULL for a switch, whose text is "true" */
    const char *help;     /* marked with N_(); NULL for one that only the window sets */
    HrOptionType type;
    double min, max;
    const char *fallback; /* the default's text; NULL if there is none, or the run decides it */
    /* For a type of its own: makes the value, or fails with a message. */
    HrOptionParser parse;
    GDestroyNotify free;
    char letter;     /* its short form, or 0 */
    gboolean of_run; /* it is true of one run, so the others of a query do not share it */
} HrOption;

/* The declared options with their values. One that is not declared reads as unset. */
typedef struct HrOptions HrOptions;

HrOptions *hr_options_new(void);
HrOptions *hr_options_copy(const HrOptions *options);
/* A copy for another run, which has the defaults of the options that are true of one run. */
HrOptions *hr_options_shared(const HrOptions *options);
void hr_options_free(HrOptions *options);
/* Adds a list, which may be NULL. A name keeps its first declaration. */
void hr_options_declare(HrOptions *options, const HrOption *list);
/* The declarations in their order, then NULL. */
const HrOption *hr_options_nth(const HrOptions *options, guint index);
const HrOption *hr_options_find(const HrOptions *options, const char *name);

/* A NULL text restores the default. A wrong one fails, mostly with HR_ERROR_USAGE, and changes
 * nothing. The second form takes each value of a repeated option; the last is the one parsed. */
gboolean hr_options_set(HrOptions *options, const char *name, const char *text, GError **error);
gboolean hr_options_set_all(HrOptions *options, const char *name, const char *const *texts,
                            GError **error);
/* Takes the value that `from` has for that name, without parsing it again. */
void hr_options_take(HrOptions *options, const HrOptions *from, const char *name);
/* Sets them from a command line. Returns its other arguments, or NULL with HR_ERROR_USAGE. */
GStrv hr_options_parse(HrOptions *options, GStrv argv, const char *usage, const char *summary,
                       GError **error);

gboolean hr_options_given(const HrOptions *options, const char *name);
/* Each gives the value, or else the default, or else NULL or `otherwise`. */
const char *hr_options_text(const HrOptions *options, const char *name);
const char *const *hr_options_texts(const HrOptions *options, const char *name);
double hr_options_number(const HrOptions *options, const char *name, double otherwise);
gconstpointer hr_options_value(const HrOptions *options, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrOptions, hr_options_free)
