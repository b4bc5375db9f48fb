/* Parses event, state and message lines, keeping only the types that are wanted. */
#include "import/paraver/records.h"

#include "base/digits.h"

#define INLINE static inline __attribute__((always_inline))

/* So sparse that a type no one wants nearly always lands in an empty bucket. */
#define BUCKETS_PER_WANT 64
#define EIGHT_DIGITS 100000000

/* Types of up to eight digits are matched as text, which saves converting each one. */
static guint64 type_key(guint64 type)
{
    return type < EIGHT_DIGITS ? hr_spread_digits(type) : type | (guint64)1 << 63;
}

INLINE gsize bucket_of(guint64 key, guint shift)
{
    return key * HR_GOLDEN >> shift;
}

void hr_wants_add(HrWants *wants, guint consumer, guint32 type, guint32 tag)
{
    HrWant want = {type_key(type), consumer, tag, 0};
    g_array_append_val(wants->list, want);
}

void hr_wants_seal(HrWants *wants)
{
    guint bits = g_bit_storage((gulong)wants->list->len * BUCKETS_PER_WANT);
    wants->shift = 64 - bits;
    wants->buckets = g_new0(guint32, (gsize)1 << bits);
    for (guint place = wants->list->len; place > 0; place--) {
        HrWant *want = &g_array_index(wants->list, HrWant, place - 1);
        guint32 *bucket = &wants->buckets[bucket_of(want->key, wants->shift)];
        want->next = *bucket;
        *bucket = place;
    }
}

/* Even an empty list gets an address, so that consumers can do arithmetic on it. */
#define reset_list(list) ((list).n = 0, (void)hr_list_push(list, 2), (list).n = 0)

INLINE guint64 read_type_key(HrLine line, guint field)
{
    guint length = line.at[field + 1] - 1 - line.at[field];
    if (G_LIKELY(length <= 8))
        return hr_load_digits(line.text + line.at[field + 1] - 1, length);

    guint64 type = 0;
    return hr_line_number(line, field, &type) && type <= G_MAXUINT32 ? type_key(type) : G_MAXUINT64;
}

/* Negative values wrap, as they do in Paraver. */
static gboolean read_signed(HrLine line, guint field, guint64 *value)
{
    const char *text = line.text + line.at[field];
    gboolean negative = *text == '-';
    gsize length = line.at[field + 1] - 1 - line.at[field];
    gboolean fits = hr_parse_long_number(text + negative, length - negative, value);
    *value = negative ? -*value : *value;
    return fits;
}

/* Takes back the events that a line gave before `end`: a record counts whole or not at all. */
static void retract_events(HrRecords *records, const HrWants *wants, HrLine line, guint end)
{
    for (guint field = HR_FIELD_FIRST_TYPE; field < end; field += 2)
        for (guint i = 0; i < wants->list->len; i++) {
            const HrWant *want = &g_array_index(wants->list, HrWant, i);
            records->events[want->consumer].n -= want->key == read_type_key(line, field);
        }
}

INLINE gboolean parse_events(HrRecords *records, const HrWants *wants, HrLine line, gboolean plain)
{
    const HrWant *list = (const HrWant *)(gpointer)wants->list->data;
    const guint32 *buckets = wants->buckets;
    guint shift = wants->shift;
    gboolean located = FALSE;
    guint32 thread = 0;
    guint64 time = 0;

    for (guint field = HR_FIELD_FIRST_TYPE; field < line.n_fields; field += 2) {
        guint64 key = read_type_key(line, field);
        for (guint32 place = buckets[bucket_of(key, shift)]; place; place = list[place - 1].next) {
            const HrWant *want = &list[place - 1];
            if (want->key != key)
                continue;
            if (!located) {
                located = hr_line_thread(line, HR_FIELD_APP, wants->trace, &thread) &&
                          hr_line_time(line, HR_FIELD_TIME, wants->trace, &time);
                if (!located)
                    return FALSE;
            }

            HrEvent *event = hr_list_push(records->events[want->consumer], 2);
            *event = (HrEvent){time, 0, thread, want->tag};
            if (G_UNLIKELY(plain ? !hr_line_number(line, field + 1, &event->value)
                                 : !read_signed(line, field + 1, &event->value))) {
                records->events[want->consumer].n--;
                retract_events(records, wants, line, field);
                return FALSE;
            }
        }
    }
    records->latest = MAX(records->latest, time);
    return TRUE;
}

INLINE gboolean parse_state(HrRecords *records, const HrTrace *trace, HrLine line)
{
    guint64 begin = 0, end = 0, state = 0;
    guint32 thread = 0;
    if (!hr_line_thread(line, HR_FIELD_APP, trace, &thread) ||
        !hr_line_time(line, HR_FIELD_TIME, trace, &begin) ||
        !hr_line_time(line, HR_FIELD_STATE_END, trace, &end) ||
        !hr_line_number(line, HR_FIELD_STATE, &state) || state > G_MAXUINT32 || end < begin)
        return FALSE;

    *hr_list_push(records->states, 2) = (HrState){begin, end, thread, state};
    records->latest = MAX(records->latest, end);
    return TRUE;
}

static gboolean parse_message(HrRecords *records, const HrTrace *trace, HrLine line)
{
    HrMessage message = {0};
    if (!hr_line_thread(line, HR_FIELD_APP, trace, &message.sender) ||
        !hr_line_thread(line, HR_FIELD_RECEIVER_APP, trace, &message.receiver) ||
        !hr_line_time(line, HR_FIELD_TIME, trace, &message.logical_send) ||
        !hr_line_time(line, HR_FIELD_PHYSICAL_SEND, trace, &message.physical_send) ||
        !hr_line_time(line, HR_FIELD_LOGICAL_RECEIVE, trace, &message.logical_receive) ||
        !hr_line_time(line, HR_FIELD_PHYSICAL_RECEIVE, trace, &message.physical_receive) ||
        !hr_line_number(line, HR_FIELD_SIZE, &message.size))
        return FALSE;

    *hr_list_push(records->messages, 2) = message;
    return TRUE;
}

static void note_malformed(HrRecords *records, const HrWants *wants, gsize line)
{
    if (records->n_malformed++ == 0)
        records->first_malformed = line;
    for (guint i = 0; i < wants->n_consumers; i++)
        if (wants->loss_consumers & 1u << i)
            *hr_list_push(records->events[i], 2) = (HrEvent){.tag = HR_SCAN_LOSS};
}

/* Compiled twice, so that the usual, plain windows pay for no checks. */
INLINE void parse_window(HrRecords *records, const HrWants *wants, gsize n, gboolean plain)
{
    const HrLines lines = records->lines;
    HrScanFlags flags = wants->flags;

    for (gsize i = 0; i < n; i++) {
        HrLine line = hr_lines_get(&lines, i);
        HrLineKind kind = plain ? hr_line_shape(line) : hr_line_check(line);
        gboolean valid = kind != HR_LINE_MALFORMED;
        if (kind == HR_LINE_EVENTS)
            valid = parse_events(records, wants, line, plain);
        else if (kind == HR_LINE_STATE && flags & HR_SCAN_STATES)
            valid = parse_state(records, wants->trace, line);
        else if (kind == HR_LINE_MESSAGE && flags & HR_SCAN_MESSAGES)
            valid = parse_message(records, wants->trace, line);

        if (G_UNLIKELY(!valid))
            note_malformed(records, wants, records->n_lines + i);
    }
    records->n_lines += n;
}

/* The window's last record shows how far the file goes, whether or not anyone wants it. */
static void note_last_time(HrRecords *records, const HrTrace *trace, gsize n)
{
    while (n-- > 0) {
        HrLine line = hr_lines_get(&records->lines, n);
        HrLineKind kind = hr_lines_kind(&records->lines, line);
        guint64 begin = 0, end = 0;
        if (kind <= HR_LINE_COLLECTIVE && hr_line_time(line, HR_FIELD_TIME, trace, &begin) &&
            hr_line_time(line, kind == HR_LINE_STATE ? HR_FIELD_STATE_END : HR_FIELD_TIME, trace,
                         &end)) {
            records->last_begin = begin;
            records->last_end = end;
            return;
        }
    }
}

void hr_records_parse(HrRecords *records, const HrWants *wants, const HrChunk *chunk)
{
    for (guint i = 0; i < wants->n_consumers; i++)
        reset_list(records->events[i]);
    reset_list(records->states);
    reset_list(records->messages);
    records->n_lines = records->n_malformed = 0;
    records->last_begin = records->last_end = 0;

    hr_lines_start(&records->lines, chunk);
    for (gsize n; (n = hr_lines_next(&records->lines));) {
        if (records->lines.separators.plain)
            parse_window(records, wants, n, TRUE);
        else
            parse_window(records, wants, n, FALSE);
        note_last_time(records, wants->trace, n);
    }
}

void hr_records_clear(HrRecords *records)
{
    hr_lines_clear(&records->lines);
    for (gsize i = 0; i < G_N_ELEMENTS(records->events); i++)
        g_free(records->events[i].at);
    g_free(records->states.at);
    g_free(records->messages.at);
}
