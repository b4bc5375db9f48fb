/* Lists the tables and options of the area of memory objects. */
#include "analysis/objects/objects.h"

#include "analysis/code/sources.h"
#include "analysis/objects/access-groups.h"
#include "analysis/objects/sharing.h"

static const HrTableKind tables[] = {
    {"objects", N_("Loads, stores and latency of each memory object"), HR_NEED_ACCESSES,
     hr_objects_table},
    {"accesses", N_("The same, grouped by object, site, function, line, thread or band"),
     HR_NEED_ACCESSES, hr_accesses_table, hr_accesses_select},
    {"sharing", N_("Cache lines that threads take from each other"), HR_NEED_ACCESSES,
     hr_sharing_table},
    {"fast-memory", N_("The objects that gain most from a fast memory"), HR_NEED_ACCESSES,
     hr_fast_memory_table},
    {"memory-bound", N_("The share of cycles stalled on each level of memory"), HR_NEED_STALLS,
     hr_memory_bound_table},
    {NULL},
};

static const HrOption options[] = {
    {"group-by", "LIST",
     N_("Levels of the accesses table, from object, site, function, line, thread and band"),
     .fallback = "object,function", .parse = hr_access_keys_parse, .free = g_free},
    {"line", "FILE:LINE", N_("List only the objects that this source line accesses or allocates"),
     .parse = hr_source_line_parse, .free = g_free},
    {"fast-memory", "SIZE", N_("The size of a node’s fast memory, as in 16GiB"), HR_OPTION_SIZE},
    {NULL},
};

const HrOption hr_object_choice_options[] = {
    {"object", "NAME", N_("The memory object to draw, by its name or a part of it"),
     .fallback = ""},
    {"case", "N", N_("The row of the sharing table to draw, from 1"), HR_OPTION_COUNT, 1, G_MAXINT},
    {NULL},
};

const HrArea hr_objects_area = {tables, options};
