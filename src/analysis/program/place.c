#include "analysis/program/place.h"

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

void hr_table_locate(HrTable *table, gsize row, const HrPlace *place)
{
    if (!place || !place->file)
        return;
    HrRowInfo *info = hr_table_edit_info(table, row);
    info->file = hr_table_intern(table, place->file);
    info->line = place->line;
}

void hr_finding_locate(HrFinding *finding, const HrPlace *place)
{
    if (!place)
        return;
    finding->function = g_strdup(place->function);
    finding->file = g_strdup(place->file);
    finding->line = place->line;
}

HrPlaces *hr_places_new(void)
{
    HrPlaces *places = g_new(HrPlaces, 1);
    *places =
        (HrPlaces){g_ptr_array_new_with_free_func(g_free), .strings = g_string_chunk_new(4096)};
    return places;
}

void hr_places_free(HrPlaces *places)
{
    g_ptr_array_unref(places->all);
    hr_interner_clear(&places->ids);
    g_string_chunk_free(places->strings);
    g_free(places);
}

const char *hr_places_text(HrPlaces *places, const char *text)
{
    if (!text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert_const(places->strings, valid);
}

guint32 hr_places_add(HrPlaces *places, const char *function, const char *file, guint line)
{
    HrPlace place = {hr_places_text(places, function), hr_places_text(places, file), line};
    const guint64 key[] = {(guintptr)place.function, (guintptr)place.file, line};
    guint32 number = hr_intern(&places->ids, key, G_N_ELEMENTS(key));
    if (number == places->all->len) {
        g_autofree char *location = file ? hr_location_new(file, line) : NULL;
        place.location = hr_places_text(places, location);
        g_ptr_array_add(places->all, g_memdup2(&place, sizeof place));
    }
    return number;
}

guint32 hr_places_add_labelled(HrPlaces *places, const HrLabels *labels, guint32 function_type,
                               guint64 function, guint32 line_type, guint64 line)
{
    guint number = 0;
    g_autofree char *name =
        function ? hr_label_function(hr_labels_value(labels, function_type, function)) : NULL;
    g_autofree char *file =
        line ? hr_label_source(hr_labels_value(labels, line_type, line), &number) : NULL;
    return hr_places_add(places, name, file, number);
}
