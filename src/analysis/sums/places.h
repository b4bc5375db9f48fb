/* The selected threads, in the parts that a selection of nodes, sockets and ranks tells apart. */
#pragma once

#include "analysis/scope/scope.h"

/* A run with more parts than this is not divided so finely. */
#define HR_MOST_PLACES 4096

/* Each divides the one before. */
typedef enum {
    HR_SPLIT_NONE,
    HR_SPLIT_SOCKETS,
    HR_SPLIT_RANKS,
    HR_N_SPLITS,
} HrSplit;

typedef struct {
    guint node;
    int socket;             /* or HR_WHOLE where it is not known, which any socket selects */
    guint rank;             /* of its first thread */
    guint first, n_threads; /* in HrThreadPlaces.threads */
    guint in[HR_N_SPLITS];  /* the place of its first thread in each split */
} HrThreadPlace;

typedef struct {
    guint32 *threads;            /* by node, socket and rank */
    GArray *places[HR_N_SPLITS]; /* HrThreadPlace */
} HrThreadPlaces;

/* Fails on a wrong placement. */
HrThreadPlaces *hr_thread_places_new(const HrQuery *query, GError **error);
void hr_thread_places_free(HrThreadPlaces *places);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrThreadPlaces, hr_thread_places_free)
