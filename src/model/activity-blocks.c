/* Packs slices, samples and arrivals into blocks, and unpacks them for their cursors. Times are
 * kept as differences, which are small. */
#include "model/activity-builder.h"

/* So many of a list's latest items stay unpacked, since the importer still changes them. */
#define KEPT (HR_LONGEST_TAIL - HR_BLOCK)
/* A gap this many times the usual one is a pause in sampling. */
#define PAUSED 4
/* No core counts as many in a year. */
#define LARGEST_COUNT 0x1p55f

/* Fills the columns' first n rows. `*time` is that of the item before, and becomes the last one's.
 * Returns the number of columns. */
typedef guint (*Encoder)(gconstpointer items, guint n, guint64 *time, HrPackedColumn *columns);

static inline guint64 encode_count(float count)
{
    return count >= 0 ? (gint64)MIN(count, LARGEST_COUNT) + 1 : 0;
}

static inline guint encode_slices(gconstpointer items, guint n, guint64 *time,
                                  HrPackedColumn *columns)
{
    const HrOpenSlice *slice = items;
    for (guint row = 0; row < n; *time = slice->end, row++, slice++) {
        columns[0][row] = slice->begin - *time;
        columns[1][row] = slice->end - slice->begin;
        columns[2][row] = hr_name_column(slice->name, slice->first);
        columns[3][row] = encode_count(slice->counts.instructions);
        columns[4][row] = encode_count(slice->counts.cycles);
        columns[5][row] = encode_count(slice->counts.misses);
    }
    return 6;
}

void hr_slices_load(HrSlices *cursor, guint32 block)
{
    const guint8 *bytes = hr_block_open(&cursor->blocks[block]);
    HrBits gaps = hr_bits_take(&bytes), lengths = hr_bits_take(&bytes);
    HrBits names = hr_bits_take(&bytes);
    if (cursor->names)
        names = hr_bits_take(&(const guint8 *){cursor->names[block].bytes});
    HrSlice *slices = cursor->items;
    guint64 time = cursor->blocks[block].before;
#pragma GCC unroll 16
    for (guint row = 0; row < HR_BLOCK; row++) {
        guint32 name = hr_bits_get(names, row);
        slices[row].begin = time += hr_bits_get(gaps, row);
        slices[row].end = time += hr_bits_get(lengths, row);
        slices[row].name = name >> 1;
        slices[row].first = ~name & 1;
    }
    for (guint i = 0; i < G_N_ELEMENTS(cursor->counts); i++)
        cursor->counts[i] = hr_bits_take(&bytes);
    cursor->loaded = block + 1;
}

typedef union {
    float weight;
    guint32 bits;
} Weight;

static guint encode_samples(gconstpointer items, guint n, guint64 *time, HrPackedColumn *columns)
{
    const HrCodeSample *sample = items;
    for (guint row = 0; row < n; *time = sample->time, row++, sample++) {
        columns[0][row] = sample->time - *time;
        columns[1][row] = sample->region;
        columns[2][row] = (Weight){sample->weight}.bits;
    }
    return 3;
}

/* A sample without a weight stands for the time since the one before, unless sampling was paused in
 * between. */
void hr_code_samples_load(HrCodeSamples *cursor, guint32 block)
{
    const guint8 *bytes = hr_block_open(&cursor->blocks[block]);
    HrBits gaps = hr_bits_take(&bytes), regions = hr_bits_take(&bytes);
    HrBits weights = hr_bits_take(&bytes);
    guint64 time = cursor->blocks[block].before, usual = cursor->usual_gap;
    for (guint row = 0; row < HR_BLOCK; row++) {
        guint64 gap = hr_bits_get(gaps, row);
        Weight given = {.bits = hr_bits_get(weights, row)};
        gboolean paused = gap / PAUSED > usual || (block == 0 && row == 0);
        cursor->items[row] = (HrCodeSample){time += gap, hr_bits_get(regions, row),
                                            given.bits ? given.weight
                                            : paused   ? (float)usual
                                                       : (float)gap};
    }
    cursor->loaded = block + 1;
}

static guint encode_arrivals(gconstpointer items, guint n, guint64 *time, HrPackedColumn *columns)
{
    const HrArrival *arrival = items;
    for (guint row = 0; row < n; *time = arrival->sent, row++, arrival++) {
        columns[0][row] = hr_fold_sign(arrival->sent - *time);
        columns[1][row] = hr_fold_sign(arrival->received - arrival->sent);
        columns[2][row] = hr_fold_sign(arrival->posted - arrival->sent);
        columns[3][row] = arrival->bytes;
        columns[4][row] = arrival->sender;
    }
    return 5;
}

void hr_arrivals_load(HrArrivals *cursor, guint32 block)
{
    const guint8 *bytes = hr_block_open(&cursor->blocks[block]);
    HrBits sent = hr_bits_take(&bytes), received = hr_bits_take(&bytes);
    HrBits posted = hr_bits_take(&bytes), sizes = hr_bits_take(&bytes);
    HrBits senders = hr_bits_take(&bytes);
    guint64 time = cursor->blocks[block].before;
    for (guint row = 0; row < HR_BLOCK; row++) {
        time += hr_unfold_sign(hr_bits_get(sent, row));
        cursor->items[row] = (HrArrival){time, time + hr_unfold_sign(hr_bits_get(received, row)),
                                         time + hr_unfold_sign(hr_bits_get(posted, row)),
                                         hr_bits_get(sizes, row), hr_bits_get(senders, row)};
    }
    cursor->loaded = block + 1;
}

/* Packs whole blocks of a tail while `kept` items remain or, if that is 0, all of it. Every item
 * starts with a time. Returns how many remain. */
static inline guint32 pack_tail(const HrPacker *packer, HrPacked *packed, gpointer tail, guint32 n,
                                gsize size, guint kept, Encoder encode)
{
    const char *next = tail;
    while (n >= (kept ? HR_BLOCK + kept : 1)) {
        HrPackedColumn columns[HR_MOST_PACKED_COLUMNS];
        guint rows = MIN(n, HR_BLOCK);
        if (rows < HR_BLOCK)
            memset(columns, 0, sizeof columns);
        guint64 before =
            packed->n > 0 ? packed->blocks.at[packed->blocks.n - 1].before : hr_read_time(next);
        guint64 end = before;
        guint n_columns = encode(next, rows, &end, columns);
        hr_packed_append(packed, packer, columns, n_columns, rows, (HrSpan){before, end});
        next += rows * size;
        n -= rows;
    }
    if (n > 0)
        memmove(tail, next, n * size);
    return n;
}

#define PACK(activity, list, packed, kept, encode)                                                 \
    ((list).n = pack_tail(&(activity)->packer, packed, (list).at, (list).n, sizeof *(list).at,     \
                          kept, encode))

void hr_track_pack(HrActivity *activity, HrThreadActivity *thread, HrTrack track)
{
    PACK(activity, thread->tracks[track], &thread->packed[track], KEPT, encode_slices);
}

void hr_thread_add_sample(HrActivity *activity, HrThreadActivity *thread, HrCodeSample sample)
{
    if (thread->samples.n == HR_LONGEST_TAIL)
        PACK(activity, thread->samples, &thread->packed_samples, KEPT, encode_samples);
    *hr_list_push(thread->samples, HR_TAIL_GROWTH) = sample;
}

void hr_thread_add_arrival(HrActivity *activity, HrThreadActivity *thread, HrArrival arrival)
{
    if (thread->arrivals.n == HR_LONGEST_TAIL)
        PACK(activity, thread->arrivals, &thread->packed_arrivals, KEPT, encode_arrivals);
    *hr_list_push(thread->arrivals, HR_TAIL_GROWTH) = arrival;
}

void hr_thread_pack(HrActivity *activity, HrThreadActivity *thread)
{
    for (HrTrack track = 0; track < HR_N_TRACKS; track++) {
        PACK(activity, thread->tracks[track], &thread->packed[track], 0, encode_slices);
        hr_list_clear(thread->tracks[track]);
    }
    PACK(activity, thread->samples, &thread->packed_samples, 0, encode_samples);
    PACK(activity, thread->arrivals, &thread->packed_arrivals, 0, encode_arrivals);
    hr_list_clear(thread->samples);
    hr_list_clear(thread->arrivals);
}

void hr_track_reopen(HrThreadActivity *thread, HrTrack track, guint32 n_blocks)
{
    HrPacked *packed = &thread->packed[track];
    typeof(thread->tracks[0]) *tail = &thread->tracks[track];
    guint32 n = n_blocks * HR_BLOCK;
    if (n == 0)
        return;
    tail->room = MAX(tail->room, tail->n + n);
    tail->at = g_renew(HrOpenSlice, tail->at, tail->room);
    memmove(tail->at + n, tail->at, tail->n * sizeof *tail->at);

    HrSlices slices = {packed->blocks.at};
    for (guint32 i = 0; i < n; i++) {
        if (i % HR_BLOCK == 0)
            hr_slices_load(&slices, (packed->n - n + i) / HR_BLOCK);
        tail->at[i] = hr_slice_open(&slices, &slices.items[i % HR_BLOCK]);
    }
    tail->n += n;
    hr_packed_drop(packed, n_blocks);
}
