/* Keeps one of each place, call site, computation and region. */
#include "model/names.h"

#include "model/symbols.h"

HrNames *hr_names_new(void)
{
    HrNames *names = g_new0(HrNames, 1);
    names->strings = g_string_chunk_new(4096);
    names->places = g_ptr_array_new_with_free_func(g_free);
    names->functions = g_hash_table_new(g_str_hash, g_str_equal);
    g_rec_mutex_init(&names->lock);
    names->nowhere = hr_names_place(names, NULL, NULL, 0);
    return names;
}

void hr_names_close(HrNames *names)
{
    hr_interner_clear(&names->site_ids);
    hr_interner_clear(&names->computation_ids);
    hr_interner_clear(&names->region_ids);
}

void hr_names_free(HrNames *names)
{
    g_ptr_array_unref(names->places);
    g_free(names->sites.at);
    g_free(names->computations.at);
    g_free(names->regions.at);
    hr_interner_clear(&names->place_ids);
    hr_names_close(names);
    g_hash_table_unref(names->functions);
    g_string_chunk_free(names->strings);
    g_rec_mutex_clear(&names->lock);
    g_free(names);
}

const char *hr_names_text(HrNames *names, const char *text)
{
    if (!text)
        return NULL;
    g_autofree char *valid = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&names->lock);
    return g_string_chunk_insert_const(names->strings, valid ? valid : text);
}

/* A function has many lines, and C++ names are slow to demangle. */
static const char *readable_name(HrNames *names, const char *symbol)
{
    const char *name = symbol ? g_hash_table_lookup(names->functions, symbol) : NULL;
    if (symbol && !name) {
        g_autofree char *readable = hr_symbol_readable(symbol);
        name = hr_names_text(names, readable);
        g_hash_table_insert(names->functions,
                            g_str_equal(name, symbol)
                                ? (char *)name
                                : g_string_chunk_insert(names->strings, symbol),
                            (gpointer)name);
    }
    return name;
}

const HrPlace *hr_names_place_in(HrNames *names, const char *function, const char *file, guint line,
                                 const char *module)
{
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&names->lock);
    HrPlace place = {readable_name(names, function), hr_names_text(names, file), line};
    place.is_system = hr_place_is_known(&place) && hr_symbol_is_system(function, file, module);
    const guint64 key[] = {(guintptr)place.function, (guintptr)place.file, line, place.is_system};
    place.number = hr_intern(&names->place_ids, key, G_N_ELEMENTS(key));
    if (place.number == names->places->len) {
        g_autofree char *location = file ? hr_location_new(file, line) : NULL;
        place.location = hr_names_text(names, location);
        g_ptr_array_add(names->places, g_memdup2(&place, sizeof place));
    }
    return names->places->pdata[place.number];
}

const HrPlace *hr_names_place(HrNames *names, const char *function, const char *file, guint line)
{
    return hr_names_place_in(names, function, file, line, NULL);
}

guint32 hr_names_site(HrNames *names, const char *name, gboolean collective,
                      const HrPlace *const *frames)
{
    HrSite site = {hr_names_text(names, name), collective};
    guint64 key[1 + HR_SITE_FRAMES] = {(guintptr)site.name};
    for (guint i = 0; i < HR_SITE_FRAMES; i++) {
        names->has_system_frames |= frames[i]->is_system;
        if (hr_place_is_known(frames[i]) && !frames[i]->is_system) {
            names->has_program_frames = TRUE;
            site.frames[site.n_frames++] = frames[i];
            key[site.n_frames] = frames[i]->number;
        }
    }
    site.place = site.n_frames > 0 ? site.frames[0] : names->nowhere;
    guint32 number = hr_intern(&names->site_ids, key, G_N_ELEMENTS(key));
    if (number == names->sites.n)
        *hr_list_push(names->sites, 2) = site;
    return number;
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

static const HrPlace *outermost_frame(const HrNames *names, guint32 id)
{
    const HrSite *site = id == HR_NO_SITE ? NULL : &names->sites.at[id];
    return site && site->n_frames > 0 ? site->frames[site->n_frames - 1] : names->nowhere;
}

guint32 hr_names_computation(HrNames *names, guint32 from, guint32 to)
{
    guint32 number = hr_intern_pair(&names->computation_ids, from, to);
    if (G_UNLIKELY(number == names->computations.n)) {
        HrComputation *added = hr_list_push(names->computations, 2);
        *added =
            (HrComputation){from, to, outermost_frame(names, from), outermost_frame(names, to)};
        if (from != HR_NO_SITE && to != HR_NO_SITE)
            narrow_computation(&names->sites.at[from], &names->sites.at[to], added);
    }
    return number;
}

guint32 hr_names_region(HrNames *names, guint32 parent, const HrPlace *place)
{
    guint32 number = hr_intern_pair(&names->region_ids, parent, place->number);
    if (G_UNLIKELY(number == names->regions.n))
        *hr_list_push(names->regions, 2) = (HrRegion){place, parent};
    return number;
}

char *hr_location_new(const char *file, guint line)
{
    g_autofree char *name = g_path_get_basename(file);
    return line ? g_strdup_printf("%s:%u", name, line) : g_steal_pointer(&name);
}

char *hr_place_describe(const HrPlace *place)
{
    if (place->function && place->location)
        return g_strdup_printf("%s (%s)", place->function, place->location);
    return g_strdup(place->function ? place->function : place->location);
}
