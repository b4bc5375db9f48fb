/* Lays out the imaginary program's objects, and writes their labels. */
#include "sample/objects.h"

#define STATICS 0x604000

const HrSampleObject hr_sample_objects[N_OBJECTS + 1] = {
    [STRAIN] = {NULL, HR_SITE_NEW_STRAIN, 0, 256 * MIB},
    [FORCE] = {NULL, HR_SITE_NEW_FORCE, 260 * MIB, 96 * MIB},
    [VELOCITY] = {NULL, HR_SITE_NEW_VELOCITY, 360 * MIB, 96 * MIB},
    [SMALL_PRESSURE] = {NULL, HR_SITE_NEW_PRESSURE, 460 * MIB, 16 * MIB},
    [PRESSURE] = {NULL, HR_SITE_GROW_PRESSURE, 480 * MIB, 32 * MIB},
    [BINS] = {NULL, HR_SITE_NEW_BINS, 516 * MIB, 32768},
    [SCRATCH] = {NULL, HR_SITE_NEW_SCRATCH, 517 * MIB, 65536},
    [EOS_TABLE] = {"eos_table", 0, 0x1000, 32768},
    [TOTAL_ENERGY] = {"total_energy", 0, 0x40, 8},
    [HOT_CELLS] = {"hot_cells", 0, 0xb0, 8},
    [COLD_CELLS] = {"cold_cells", 0, 0xb8, 8},
    [STAGE] = {"stage", 0, 0x100, 64},
    [CLOCK_TIME] = {"clock_time", 0, 0x140, 8},
    [STACK] = {NULL, 0, 8192 * MIB, 8192},
};

guint64 hr_sample_address(const HrSampleOptions *options, Object object)
{
    if (!hr_sample_objects[object].symbol) {
        guint64 seed = options->seed;
        return 0x7f0000000040 + (hr_random(&seed) % (1 << 24) << 12) +
               hr_sample_objects[object].offset;
    }
    gboolean padded =
        object == COLD_CELLS && !(options->problems & HR_SAMPLE_FALSE_SHARING_BETWEEN);
    return STATICS + hr_sample_objects[object].offset + (padded ? 8 : 0);
}

static void append_site(GString *text, HrSampleSite site)
{
    g_string_append_printf(text, "%s:%u", hr_sample_site_file(site), hr_sample_site_line(site));
}

static void append_object_label(GString *pcf, Object object, gboolean new_labels)
{
    g_string_append_printf(pcf, "%u ", FIRST_OBJECT_ID + object);
    if (hr_sample_objects[object].symbol) {
        g_string_append_printf(pcf, "%s\n", hr_sample_objects[object].symbol);
        return;
    }
    g_autoptr(GString) path = g_string_new(NULL);
    append_site(path, hr_sample_objects[object].site);
    g_string_append(path, " > ");
    append_site(path, object == SCRATCH ? HR_SITE_CALL_STEP : HR_SITE_CALL_ALLOCATE);
    if (new_labels)
        g_string_append_printf(pcf, "%s\n", path->str);
    else if (object == SCRATCH)
        g_string_append_printf(pcf, "(%.8s..%s) [%s]\n", path->str, path->str + path->len - 8,
                               path->str);
    else
        g_string_append_printf(pcf, "(%s)\n", path->str);
}

/* Newer versions leave the last address out of the range. */
static void append_symbols(GString *pcf, const HrSampleOptions *options)
{
    gboolean open = options->new_labels;
    g_string_append_printf(pcf, "\n\nEVENT_TYPE\n0 41000000 %s for task 1.1\nVALUES\n",
                           open ? "Symbol table" : "Object addresses");
    for (Object object = EOS_TABLE; object < N_OBJECTS; object++) {
        guint address = hr_sample_address(options, object);
        g_string_append_printf(pcf, "%u %s [0x%08x-0x%08x%c\n", object - EOS_TABLE + 1,
                               hr_sample_objects[object].symbol, address,
                               address + (guint)hr_sample_objects[object].size - !open,
                               open ? ')' : ']');
    }
}

void hr_sample_data_labels(GString *pcf, const HrSampleOptions *options)
{
    g_string_append(
        pcf, "\n\nEVENT_TYPE\n6    40000040    Dynamic memory calls\nVALUES\n"
             "0      End\n1      malloc()\n2      free()\n3      realloc()\n4      calloc()\n"
             "\n\nEVENT_TYPE\n6    40000041    Requested size in dynamic memory call\n"
             "6    40000042    In pointer (free, realloc)\n"
             "6    40000043    Out pointer (malloc, calloc, realloc)\n"
             "\n\nEVENT_TYPE\n6    32000000    Sampled address (load)\n"
             "6    32000001    Sampled address (store)\n"
             "\n\nEVENT_TYPE\n6    32000002    Memory hierarchy location for sampled address\n"
             "VALUES\n0 other (uncacheable or I/O)\n1 L1 cache\n2 Line Fill Buffer (LFB)\n"
             "3 L2 cache\n4 L3 cache\n5 Remote cache (1 hop)\n6 Remote cache (2 hops)\n"
             "7 DRAM (local)\n8 DRAM (remote, 1 hop)\n9 DRAM (remote, 2 hops)\n"
             "\n\nEVENT_TYPE\n6    32000003    Memory hierarchy location for sampled address hit?\n"
             "6    32000005    TLB hierarchy location for sampled address hit?\n"
             "VALUES\n0 N/A\n1 hit\n2 miss\n"
             "\n\nEVENT_TYPE\n6    32000004    TLB hierarchy location for sampled address\n"
             "VALUES\n0 other (hw walker or OS fault handler)\n1 L1 TLB\n2 L2 TLB\n"
             "\n\nEVENT_TYPE\n6    32000006    Memory reference cost in core cycles\n"
             "\n\nEVENT_TYPE\n0    32000007    Memory object referenced by sampled address\n"
             "0    32000009    Allocation memory object\nVALUES\n0 End\n");
    g_string_append(pcf, options->new_labels ? "1 ??\n2 ??\n" : "1 (Unresolved)\n2 Unresolved\n");
    for (Object object = 0; object < N_OBJECTS; object++)
        append_object_label(pcf, object, options->new_labels);
    append_symbols(pcf, options);
}

HrSamplePlant hr_sample_plant(HrSampleProblem problem)
{
    static const struct {
        HrSampleSite site;
        Object object;
    } plants[] = {
        {HR_SITE_FORCE_GATHER, STRAIN},      {HR_SITE_INTEGRATE_LOAD, VELOCITY},
        {HR_SITE_TALLY_BINS, BINS},          {HR_SITE_TALLY_CELLS, HOT_CELLS},
        {HR_SITE_TALLY_TOTAL, TOTAL_ENERGY},
    };
    guint index = g_bit_nth_lsf(problem, -1);
    g_assert(index < G_N_ELEMENTS(plants));
    HrSampleSite site = plants[index].site;
    HrSamplePlant plant = {hr_sample_function_name(hr_sample_site_function(site)),
                           hr_sample_site_file(site), hr_sample_site_line(site)};

    g_autoptr(GString) name = g_string_new(hr_sample_objects[plants[index].object].symbol);
    if (name->len == 0)
        append_site(name, hr_sample_objects[plants[index].object].site);
    g_strlcpy(plant.object, name->str, sizeof plant.object);
    return plant;
}
