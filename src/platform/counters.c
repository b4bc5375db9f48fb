/* Keeps and searches the list of a recording's counters. */
#include "platform/counters.h"

static const char *const direction_names[] = {"read", "write", "both"};

static void name_clear(gpointer data)
{
    g_free(((HrCounterName *)data)->name);
    g_free(((HrCounterName *)data)->label);
}

HrOffer *hr_offer_new(const char *owner)
{
    HrOffer offer = {owner, g_array_new(FALSE, FALSE, sizeof(HrCounterName))};
    g_array_set_clear_func(offer.names, name_clear);
    return g_memdup2(&offer, sizeof offer);
}

void hr_offer_free(HrOffer *offer)
{
    g_array_unref(offer->names);
    g_free(offer);
}

guint32 hr_offer_state(HrOffer *offer, const char *name, HrMeasure measure)
{
    HrCounterName counter = {offer->names->len, g_strdup(name), g_strdup(name), NULL, measure};
    g_array_append_val(offer->names, counter);
    return counter.id;
}

const HrCounterName *hr_offer_find(const HrOffer *offer, const char *name)
{
    for (guint i = 0; i < offer->names->len; i++)
        if (g_ascii_strcasecmp(g_array_index(offer->names, HrCounterName, i).name, name) == 0)
            return &g_array_index(offer->names, HrCounterName, i);
    return NULL;
}

const char *hr_direction_name(HrDirection direction)
{
    return direction_names[direction];
}

gboolean hr_direction_parse(const char *name, HrDirection *direction)
{
    for (guint i = 0; i < G_N_ELEMENTS(direction_names); i++) {
        if (g_ascii_strcasecmp(name, direction_names[i]) == 0) {
            *direction = i;
            return TRUE;
        }
    }
    return FALSE;
}
