/* Names the sites, places and computations that a scan found, from the trace's labels. */
#include "analysis/program/store.h"

static const HrPlace *nowhere(HrProgramStore *store)
{
    return hr_places_get(store->named, hr_places_add(store->named, NULL, NULL, 0));
}

static const HrPlace *find_place(HrProgramStore *store, const HrLabels *labels,
                                 guint32 function_type, guint32 line_type, const guint64 *ids)
{
    return hr_places_get(store->named, hr_places_add_labelled(store->named, labels, function_type,
                                                              ids[0], line_type, ids[1]));
}

static void name_site(HrProgramStore *store, const HrLabels *labels, const HrSiteKey *key,
                      HrSite *site)
{
    const char *label = hr_labels_value(labels, key->type, key->value);
    g_autofree char *numbered = g_strdup_printf("MPI_%" G_GUINT64_FORMAT, key->value);
    site->name = hr_places_text(store->named, label ? label : numbered);
    site->collective = key->type == HR_COLLECTIVE_TYPE;

    for (guint i = 0; i < HR_SITE_FRAMES; i++) {
        const HrPlace *frame = find_place(store, labels, HR_CALLER_TYPE + store->depths[i],
                                          HR_CALLER_LINE_TYPE + store->depths[i], key->callers[i]);
        if (hr_place_is_known(frame))
            site->frames[site->n_frames++] = frame;
    }
    site->place = site->n_frames > 0 ? site->frames[0] : nowhere(store);
}

/* Two sites' callers agree from the outside in, up to the function that holds the code between
 * them. The chains may be cut off at different depths, so they are lined up on a shared function.
 */
static void narrow_computation(const HrSite *from, const HrSite *to, HrComputation *computation)
{
    for (guint i = from->n_frames; i-- > 0;) {
        for (guint j = to->n_frames; j-- > 0;) {
            if (!from->frames[i]->function || from->frames[i]->function != to->frames[j]->function)
                continue;
            while (i > 0 && j > 0 && from->frames[i] == to->frames[j] &&
                   from->frames[i - 1]->function == to->frames[j - 1]->function) {
                i--;
                j--;
            }
            computation->start = from->frames[i];
            computation->end = to->frames[j];
            return;
        }
    }
}

static const HrPlace *outermost_frame(HrProgramStore *store, guint32 id)
{
    const HrSite *site = id == HR_NO_SITE ? NULL : &store->program.sites[id];
    return site && site->n_frames > 0 ? site->frames[site->n_frames - 1] : nowhere(store);
}

static HrComputation name_computation(HrProgramStore *store, guint32 from, guint32 to)
{
    const HrSite *sites = store->program.sites;
    HrComputation computation = {from, to, outermost_frame(store, from),
                                 outermost_frame(store, to)};
    if (from != HR_NO_SITE && to != HR_NO_SITE)
        narrow_computation(&sites[from], &sites[to], &computation);
    return computation;
}

void hr_program_name(HrProgramStore *store, const HrLabels *labels)
{
    HrProgram *program = &store->program;
    store->named = hr_places_new();

    program->sites = g_new0(HrSite, store->sites.n);
    store->site_of_key = g_new(guint32, store->sites.n);
    /* With address randomisation, each process has its own number for one source line. */
    g_auto(HrInterner) meanings = {0};
    for (guint i = 0; i < store->sites.n; i++) {
        HrSite site = {0};
        name_site(store, labels,
                  (const HrSiteKey *)hr_interner_key(&store->sites, i, HR_KEY_WORDS(HrSiteKey)),
                  &site);
        guint64 meaning[1 + HR_SITE_FRAMES] = {(guintptr)site.name};
        for (guint frame = 0; frame < site.n_frames; frame++)
            meaning[1 + frame] = (guintptr)site.frames[frame];
        store->site_of_key[i] = hr_intern(&meanings, meaning, G_N_ELEMENTS(meaning));
        program->sites[store->site_of_key[i]] = site;
    }
    program->n_sites = meanings.n;

    program->n_places = store->places.n;
    program->places = g_new(const HrPlace *, program->n_places);
    for (guint i = 0; i < program->n_places; i++) {
        const guint64 *key = hr_interner_key(&store->places, i, HR_KEY_WORDS(HrPlaceKey));
        program->places[i] = find_place(store, labels, key[0] >> 32, (guint32)key[0], key + 1);
    }
}

void hr_program_name_computations(HrProgramStore *store)
{
    HrProgram *program = &store->program;
    program->n_computations = store->computations.n;
    program->computations = g_new(HrComputation, program->n_computations);
    for (guint i = 0; i < program->n_computations; i++) {
        guint64 key = *hr_interner_key(&store->computations, i, 1);
        program->computations[i] = name_computation(store, key >> 32, (guint32)key);
    }
}
