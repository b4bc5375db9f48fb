/* The rules that recognise memory counters by name: the user's files, then data/counter-rules.xml.
 * docs/reference/mapping.md describes them. */
#pragma once

#include "platform/counters.h"
#include "platform/platform.h"
#include "platform/xml.h"

/* The counters of one kind of unit, which together measure its traffic. */
typedef struct {
    GStrv families; /* none where its rules only point out possible memory counters */
    HrMemoryKind memory;
    gboolean per_core;
    gboolean unconfirmed;    /* its bytes per count are not confirmed by a second source */
    gboolean group_total;    /* every core reports its whole group's traffic */
    gboolean uncore_service; /* Extrae's launcher can find and read its counters */
    guint dies_per_socket;   /* how many {die} numbers a socket spans */
    char *only_with;         /* a counter that the trace must have too, or NULL */
} HrUnit;

typedef struct {
    const HrUnit *unit;
    char *pattern;   /* of the whole name, without its cpu= */
    char *event;     /* the part after the unit's prefix */
    gboolean counts; /* or else it is only listed */
    HrDirection direction;
    double bytes;
} HrRule;

/* An event that the recorder asks Linux for. */
typedef struct {
    char *terms;   /* "cas_count_read" or "event=0x0a,rdwrmask=1" */
    guint channel; /* within its unit */
    HrDirection direction;
    double bytes;
} HrPmuEvent;

/* One kind of memory controller, as Linux offers it. */
typedef struct {
    char *name;     /* a shell pattern for the units' names */
    GStrv families; /* of the processors that it is for; none for any */
    char *family;   /* what its counters count as where no <processor> tells, or NULL */
    HrMemoryKind memory;
    gboolean whole_socket; /* a unit counts all the channels of its socket */
    GArray *events;        /* HrPmuEvent */
} HrPmu;

typedef struct {
    GPtrArray *pmus;      /* HrPmu, in the order they are tried */
    GHashTable *families; /* by processor, such as "6-85" */
    GPtrArray *units;
    GPtrArray *rules; /* HrRule, in the order they are tried */
} HrRules;

typedef struct {
    const HrRule *rule; /* NULL if none matched */
    const char *family; /* the unit's string, or NULL */
    guint die, controller;
    int cpu; /* or -1 */
} HrMatch;

HrRules *hr_rules_load(GError **error);
void hr_rules_free(HrRules *rules);

HrMatch hr_rules_match(const HrRules *rules, const char *name);

/* Whether two counter names differ only in their cpu=. */
gboolean hr_same_but_for_cpu(const char *a, const char *b);

/* Reads an element's `memory` and `direction`, if it has them. */
gboolean hr_rules_read_memory(const xmlNode *node, HrMemoryKind *memory, GError **error);
gboolean hr_rules_read_direction(const xmlNode *node, HrDirection *direction, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrRules, hr_rules_free)
