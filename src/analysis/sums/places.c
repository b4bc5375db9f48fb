/* Sorts the selected threads by node, socket and rank, and cuts that list. */
#include "analysis/sums/places.h"

static HrThreadPlace place_of(const HrScope *scope, guint32 thread)
{
    const HrThread *own = &scope->query->run->input->threads[thread];
    return (HrThreadPlace){own->node, scope->placement->sockets[thread], own->rank};
}

/* The sort is stable, and the threads start in the order of their ranks. */
static int compare_threads(gconstpointer a, gconstpointer b, gpointer scope)
{
    HrThreadPlace x = place_of(scope, *(const guint32 *)a),
                  y = place_of(scope, *(const guint32 *)b);
    return x.node != y.node ? HR_COMPARE(x.node, y.node) : HR_COMPARE(x.socket, y.socket);
}

HrThreadPlaces *hr_thread_places_new(const HrQuery *query, GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    if (!scope)
        return NULL;
    guint n = scope->placement->n_selected;
    HrThreadPlaces *all = g_new(HrThreadPlaces, 1);
    all->threads = g_steal_pointer(&scope->placement->selected);
    g_qsort_with_data(all->threads, (int)n, sizeof *all->threads, compare_threads, scope);
    for (HrSplit split = 0; split < HR_N_SPLITS; split++)
        all->places[split] = g_array_new(FALSE, FALSE, sizeof(HrThreadPlace));

    HrThreadPlace last = {0};
    for (guint i = 0; i < n; i++) {
        HrThreadPlace place = place_of(scope, all->threads[i]);
        HrSplit parted = i == 0                                                   ? HR_SPLIT_NONE
                         : place.node != last.node || place.socket != last.socket ? HR_SPLIT_SOCKETS
                         : place.rank != last.rank                                ? HR_SPLIT_RANKS
                                                                                  : HR_N_SPLITS;
        place.first = i;
        for (HrSplit split = 0; split < HR_N_SPLITS; split++)
            place.in[split] = all->places[split]->len - (split < parted);
        for (HrSplit split = 0; split < HR_N_SPLITS; split++) {
            if (split >= parted)
                g_array_append_val(all->places[split], place);
            g_array_index(all->places[split], HrThreadPlace, place.in[split]).n_threads++;
        }
        last = place;
    }
    return all;
}

void hr_thread_places_free(HrThreadPlaces *places)
{
    for (HrSplit split = 0; split < HR_N_SPLITS; split++)
        g_array_unref(places->places[split]);
    g_free(places->threads);
    g_free(places);
}
