/* The part of a run that a table or plot covers. */
#pragma once

#include "base/spans.h"

/* In place of a socket or channel: all of them together. */
#define HR_WHOLE (-1)

/* The arrays are shared between copies and never changed; NULL means all. */
typedef struct {
    guint64 from, to;
    GArray *moments; /* HrSpan, in order and apart: only these times within from..to */
    GArray *nodes;   /* guint, rising */
    GArray *sockets; /* guint, rising: socket numbers, on every selected node */
    GArray *ranks;   /* guint, rising: indices into HrInput.ranks */

    /* For hr_selection_is_loop(): the times that were found, and where they were looked for. */
    GArray *loop;
    HrSpan around_loop;
} HrSelection;

/* Everything. */
HrSelection *hr_selection_new(void);
HrSelection *hr_selection_copy(const HrSelection *selection);
void hr_selection_free(HrSelection *selection);

gboolean hr_selection_is_all(const HrSelection *selection);

/* Whether the time is the whole iterations of a run's main loop, as hr_main_loop_select() left it.
 * Any change to the time makes it a plain selection. */
gboolean hr_selection_is_loop(const HrSelection *selection);
/* A copy that is such a loop, given its joined HrSpan, which it takes; and a copy with the time
 * that was selected before that. */
HrSelection *hr_selection_of_loop(const HrSelection *selection, GArray *times);
HrSelection *hr_selection_around_loop(const HrSelection *selection);

/* Whether one of a selection's sets holds that number. */
gboolean hr_selection_has(const GArray *set, guint number);

/* Reads "0,2,4-7" into such a set. */
GArray *hr_selection_parse_set(const char *text, GError **error);

/* The selected times as HrSpan, in order and apart, none empty. */
GArray *hr_selection_spans(const HrSelection *selection);

/* Each gives a changed copy: with other moments, which it takes; with only those of its times that
 * lie in `moments`; with just those ranks, of which one may be given twice; and with just one node
 * and, unless it is HR_WHOLE, one socket. */
HrSelection *hr_selection_at(const HrSelection *selection, GArray *moments);
HrSelection *hr_selection_narrow(const HrSelection *selection, const GArray *moments);
HrSelection *hr_selection_of_ranks(const HrSelection *selection, guint first, guint second);
HrSelection *hr_selection_of_memory(const HrSelection *selection, guint node, int socket);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrSelection, hr_selection_free)
