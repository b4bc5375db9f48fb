/* The source files that a run names: where they are, and what their lines say. */
#pragma once

#include "analysis/query/query.h"

/* The folder that was chosen in an earlier window. It is searched last, since it may hold another
 * program's file of the same name. */
#define HR_OPTION_LAST_SOURCES "last-sources"

/* Each folder is listed once, and each file read once. The query must outlive it. */
typedef struct HrSources HrSources;

HrSources *hr_sources_new(const HrQuery *query);
void hr_sources_free(HrSources *sources);

/* The path of `file`: under the option `sources` (a folder), else where the trace says it is, else
 * near the trace. Among files of that name, the one whose folders agree most with the trace's is
 * taken. Fails with HR_ERROR_MISSING if there is none. */
char *hr_sources_find(HrSources *sources, const char *file, GError **error);

/* A file's text, as valid UTF-8. */
char *hr_source_read(const char *path, GError **error);

/* One line, trimmed and cut to a table cell's length; NULL if it is not at hand. */
char *hr_sources_line(HrSources *sources, const char *file, guint line);

/* The value of an option such as "solver.c:27". */
typedef struct {
    guint line;
    char file[];
} HrSourceLine;

gpointer hr_source_line_parse(const char *text, GError **error);

/* Whether a place is at that line. The file's leading folders may be left out. */
gboolean hr_source_line_is(const HrSourceLine *line, const HrPlace *place);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrSources, hr_sources_free)
