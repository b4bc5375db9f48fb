/* The reader: every record form, damage, and independence of chunks, threads and processor. */
#include "support/support.h"

#include "base/order.h"
#include "import/paraver/scan.h"
#include "import/paraver/separators.h"
#include "import/text/chunks.h"

#include <unistd.h>

#define HEADER "#Paraver (d):1000_ns:1:2:2(1:1,2:1),1(1:1),0\n"
#define U G_GUINT64_FORMAT

static const guint32 wanted[] = {7, 46000001, 4000000000};

typedef struct {
    GString *events, *others;
    HrNotices *notices;
    gboolean disordered;
} Seen;

static void seen_clear(Seen *seen)
{
    g_string_free(seen->events, TRUE);
    g_string_free(seen->others, TRUE);
    g_ptr_array_unref(seen->notices);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Seen, seen_clear)

static void take_events(const HrBatch *batch, gpointer data)
{
    for (gsize i = 0; i < batch->n_events; i++) {
        const HrEvent *event = &batch->events[i];
        g_string_append_printf(data, "%u@%" U ":%u=%" U " ", event->thread, event->time,
                               wanted[event->tag], event->value);
    }
}

static void take_others(const HrBatch *batch, gpointer data)
{
    for (gsize i = 0; i < batch->n_states; i++) {
        const HrState *state = &batch->states[i];
        g_string_append_printf(data, "%u@%" U "-%" U "=%u ", state->thread, state->begin,
                               state->end, state->state);
    }
    for (gsize i = 0; i < batch->n_messages; i++) {
        const HrMessage *m = &batch->messages[i];
        g_string_append_printf(data, "%u@%" U ",%" U ">%u@%" U ",%" U "=%" U " ", m->sender,
                               m->logical_send, m->physical_send, m->receiver, m->logical_receive,
                               m->physical_receive, m->size);
    }
}

static Seen scan_file(const char *path, HrScanFlags flags, gboolean sort, GError **error)
{
    Seen seen = {g_string_new(NULL), g_string_new(NULL), hr_notices_new()};
    g_autoptr(HrTrace) trace = hr_trace_open(path, error);
    if (!trace)
        return seen;

    g_autoptr(HrScan) scan = hr_scan_new(trace, sort);
    guint consumer = hr_scan_add(scan, flags & HR_SCAN_ORDERED, take_events, seen.events);
    for (guint i = 0; i < G_N_ELEMENTS(wanted); i++)
        hr_scan_want(scan, consumer, wanted[i], i);
    hr_scan_add(scan, flags & ~HR_SCAN_ORDERED, take_others, seen.others);
    hr_scan_run(scan, seen.notices, NULL, error);
    seen.disordered = hr_scan_disordered(scan);
    return seen;
}

static Seen scan_text(const char *text, HrScanFlags flags, gboolean sort)
{
    g_autofree char *path = test_write("t.prv", text);
    g_autoptr(GError) error = NULL;
    Seen seen = scan_file(path, flags, sort, &error);
    g_assert_no_error(error);
    return seen;
}

static void append_gzip(GString *packed, const char *text, gsize size)
{
    g_autoptr(GZlibCompressor) compressor = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
    gsize start = packed->len, read = 0, written = 0;
    g_string_set_size(packed, start + size + 1024);
    g_assert_cmpint(g_converter_convert(G_CONVERTER(compressor), text, size, packed->str + start,
                                        size + 1024, G_CONVERTER_INPUT_AT_END, &read, &written,
                                        NULL),
                    ==, G_CONVERTER_FINISHED);
    g_string_truncate(packed, start + written);
}

static char *save(const char *name, const GString *bytes)
{
    char *path = test_path(name);
    g_assert_true(g_file_set_contents(path, bytes->str, bytes->len, NULL));
    return path;
}

static void test_forms(void)
{
    g_auto(Seen) seen =
        scan_text(HEADER "1:0:1:2:2:5:0000000000000000000000009:1\r\n"
                         "2:0:1:2:1:0010:7:18446744073709551615:8:1:7:2 \r\n\n# a comment: here\n"
                         "4:1:1:1:1:11:91:0:0:-1:1\n"
                         "3:0:1:1:1:20:21:0:2:1:1:3:19:64:-1\n"
                         "2:0:2:1:1:2000:4000000000:-2:046000001:12345678901234567\n",
                  HR_SCAN_STATES | HR_SCAN_MESSAGES, FALSE);
    g_assert_cmpstr(seen.events->str, ==,
                    "1@10:7=18446744073709551615 1@10:7=2 3@2000:4000000000=18446744073709551614 "
                    "3@2000:46000001=12345678901234567 ");
    g_assert_cmpstr(seen.others->str, ==, "2@5-9=1 0@20,21>3@3,19=64 ");
    g_assert_cmpuint(seen.notices->len, ==, 0);
}

static void test_malformed(void)
{
    g_auto(Seen) seen = scan_text(
        HEADER
        "2:0:1:1:1:1:7:1\n"
        "2:0:1:1:1:2:7\n2:0:1:1:1:3:7:x\n2:0:1:1:1:4:7::7:1\n2:0:1:1:2:5:7:1\n2:0:3:1:1:6:7:1\n"
        "2:0:1:1:1:7:7:1:7:18446744073709551616\n2:0:1:1:1:-8:7:1\n1:0:1:1:1:9:8:1\n9:9\n2:0:1:1:1:"
        "9:7:0.6\n"
        "2:0:1:1:1:1000:7:2\n",
        HR_SCAN_STATES, FALSE);
    g_assert_cmpstr(seen.events->str, ==, "0@1:7=1 0@1000:7=2 ");
    g_assert_cmpstr(seen.others->str, ==, "");
    assert_contains(hr_notices_find(seen.notices, "malformed"),
                    "t.prv: 10 malformed records were skipped, the first at line 3");
}

static void test_truncated(void)
{
    g_auto(Seen) inside = scan_text(HEADER "2:0:1:1:1:250:7:1\n2:0:1:1:1:300:7:12", 0, FALSE);
    g_assert_cmpstr(inside.events->str, ==, "0@250:7=1 ");
    assert_contains(hr_notices_find(inside.notices, "truncated"),
                    "t.prv is truncated: it stops inside line 3");
    assert_contains(hr_notices_find(inside.notices, "truncated"), "75.0%");

    g_auto(Seen) between = scan_text(HEADER "2:0:1:1:1:250:7:1\n1:0:1:1:1:300:400:1\n", 0, FALSE);
    assert_contains(hr_notices_find(between.notices, "ends-early"), "70.0%");
}

static void test_disorder(void)
{
    const char *text = HEADER "2:0:1:2:1:9:7:1\n2:0:1:1:1:5:7:2\n2:0:1:2:2:3:7:3:7:4\n";
    g_auto(Seen) first = scan_text(text, HR_SCAN_ORDERED, FALSE);
    g_assert_true(first.disordered);
    g_auto(Seen) second = scan_text(text, HR_SCAN_ORDERED, TRUE);
    g_assert_cmpstr(second.events->str, ==, "2@3:7=3 2@3:7=4 0@5:7=2 1@9:7=1 ");
    g_auto(Seen) across_tasks =
        scan_text(HEADER "2:0:1:2:1:9:7:1\n2:0:1:1:1:5:7:2\n", HR_SCAN_ORDERED, FALSE);
    g_assert_false(across_tasks.disordered);
}

/* Some records come far too early or too late, in chunks of a few lines. */
static void test_strays(void)
{
    enum {
        LINES = 2000
    };
    for (guint round = 0; round < 8; round++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(round);
        g_autoptr(GString) text = g_string_new(HEADER), expected = g_string_new(NULL);
        guint64 events[LINES][2];
        for (guint i = 0; i < LINES; i++) {
            gboolean stray = g_rand_int_range(random, 0, 1 << round) == 0;
            events[i][0] = (stray ? (guint)g_rand_int_range(random, 0, LINES) : i) / 3;
            events[i][1] = i;
            g_string_append_printf(text, "2:0:1:2:2:%" U ":7:%u\n", events[i][0], i);
        }
        hr_sort_by_time(events, LINES, sizeof *events);
        for (guint i = 0; i < LINES; i++)
            g_string_append_printf(expected, "2@%" U ":7=%" U " ", events[i][0], events[i][1]);

        hr_chunks_set_size(round % 2 ? 100 : 2000);
        g_auto(Seen) seen = scan_text(text->str, HR_SCAN_ORDERED, TRUE);
        g_assert_cmpstr(seen.events->str, ==, expected->str);
    }
    hr_chunks_set_size(0);
}

/* Numbers of every length, lines of up to 1,024 pairs, and now and then a comment or CRLF. */
static GString *random_trace(guint seed, GString *expected)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new(HEADER);
    for (guint line = 0; line < 3000; line++) {
        guint64 time = (guint64)line << line % 50;
        g_string_append_printf(text, "2:0:1:2:2:%" U, time);
        for (int pairs = line % 500 == 7 ? 1024 : g_rand_int_range(random, 1, 6); pairs > 0;
             pairs--) {
            guint choice = g_rand_int_range(random, 0, 6);
            guint32 type = choice < G_N_ELEMENTS(wanted) ? wanted[choice] : wanted[choice - 3] + 10;
            guint64 value = (guint64)g_rand_int(random) * 0x100000001;
            value >>= g_rand_int_range(random, 0, 64);
            g_string_append_printf(text, ":%u:%" U, type, value);
            if (choice < G_N_ELEMENTS(wanted))
                g_string_append_printf(expected, "2@%" U ":%u=%" U " ", time, type, value);
        }
        g_string_append(text, line % 1100 == 9 ? "\r\n#note\n\n" : "\n");
    }
    return text;
}

static void test_independence(void)
{
    static const gsize sizes[] = {7, 64, 1000, 40000, 0};
    for (guint round = 0; round < 15; round++) {
        g_autoptr(GString) expected = g_string_new(NULL), packed = g_string_new(NULL);
        g_autoptr(GString) text = random_trace(round, expected);
        append_gzip(packed, text->str, 1234);
        append_gzip(packed, text->str + 1234, text->len - 1234);
        hr_chunks_set_size(sizes[round % G_N_ELEMENTS(sizes)]);
        hr_separators_limit(round % 3);
        hr_set_jobs(1 + round % 4);

        for (guint zipped = 0; zipped < 2; zipped++) {
            g_autofree char *path = zipped ? save("r.prv.gz", packed) : save("r.prv", text);
            g_auto(Seen) seen = scan_file(path, 0, FALSE, NULL);
            g_assert_true(g_string_equal(seen.events, expected));
            g_assert_cmpuint(seen.notices->len, ==, 0);
        }
    }
    hr_set_jobs(0);
}

static void test_damaged_gzip(void)
{
    g_autoptr(GString) expected = g_string_new(NULL), packed = g_string_new(NULL);
    g_autoptr(GString) text = random_trace(1, expected);
    append_gzip(packed, text->str, text->len);

    packed->str[packed->len - 6] ^= 1; /* the checksum */
    g_autofree char *damaged = save("damaged.prv.gz", packed);
    g_autoptr(GError) error = NULL;
    g_auto(Seen) none = scan_file(damaged, 0, FALSE, &error);
    assert_contains(error->message, "damaged.prv.gz is a damaged gzip file");

    g_autofree char *cut = save("cut.prv.gz", g_string_truncate(packed, packed->len / 2));
    g_auto(Seen) part = scan_file(cut, 0, FALSE, NULL);
    g_assert_cmpuint(part.events->len, >, expected->len / 3);
    g_assert_true(g_str_has_prefix(expected->str, part.events->str));
    assert_contains(hr_notices_find(part.notices, "truncated"), "cut.prv.gz");
}

#define FIRST_MEMBER HEADER "2:0:1:1:1:950:7:1\n"
#define LAST_MEMBER "2:0:1:1:1:1000:7:2\n"

static void test_later_gzip_member(void)
{
    g_autoptr(GString) packed = g_string_new(NULL);
    append_gzip(packed, FIRST_MEMBER, strlen(FIRST_MEMBER));
    gsize second = packed->len;
    append_gzip(packed, LAST_MEMBER, strlen(LAST_MEMBER));

    /* Whichever byte is wiped, and wherever the file stops, it is whole or something says not. */
    for (gsize at = second; at < packed->len; at++) {
        for (guint cut = 0; cut <= (at > second); cut++) {
            g_autoptr(GString) bytes = g_string_new_len(packed->str, cut ? at : packed->len);
            bytes->str[at] = 0;
            g_autofree char *path = save("t.prv.gz", bytes);
            g_autoptr(GError) error = NULL;
            g_auto(Seen) seen = scan_file(path, 0, FALSE, &error);
            if (error)
                assert_contains(error->message, "t.prv.gz is a damaged gzip file");
            else if (!hr_notices_find(seen.notices, "truncated"))
                g_assert_cmpstr(seen.events->str, ==, "0@950:7=1 0@1000:7=2 ");
        }
    }

    for (guint i = 0; i < 200000; i++)
        g_string_append_c(packed, 0);
    g_autofree char *padded = save("padded.prv.gz", packed);
    g_auto(Seen) whole = scan_file(padded, 0, FALSE, NULL);
    g_assert_cmpstr(whole.events->str, ==, "0@950:7=1 0@1000:7=2 ");
    g_assert_cmpuint(whole.notices->len, ==, 0);

    memset(packed->str + second, 0, packed->len - second);
    g_autofree char *wiped = save("wiped.prv.gz", packed);
    g_auto(Seen) part = scan_file(wiped, 0, FALSE, NULL);
    assert_contains(hr_notices_find(part.notices, "ends-early"), "5.0% of the run is missing");
}

static void shrink(const HrBatch *batch, gpointer path)
{
    g_assert_cmpint(truncate(path, 2000), ==, 0);
}

static void test_shrinking(void)
{
    g_autoptr(GString) expected = g_string_new(NULL);
    g_autoptr(GString) text = random_trace(2, expected);
    g_autofree char *path = save("s.prv", text);
    hr_chunks_set_size(1000);
    g_autoptr(HrTrace) trace = hr_trace_open(path, NULL);
    g_autoptr(HrScan) scan = hr_scan_new(trace, FALSE);
    g_autoptr(HrNotices) notices = hr_notices_new();
    g_autoptr(GError) error = NULL;
    hr_scan_add(scan, 0, shrink, path);
    g_assert_false(hr_scan_run(scan, notices, NULL, &error));
    assert_contains(error->message, "s.prv shrank");
    hr_chunks_set_size(0);
}

TEST_CASES
{
    g_test_add_func("/scan/forms", test_forms);
    g_test_add_func("/scan/malformed", test_malformed);
    g_test_add_func("/scan/truncated", test_truncated);
    g_test_add_func("/scan/disorder", test_disorder);
    g_test_add_func("/scan/strays", test_strays);
    g_test_add_func("/scan/independence", test_independence);
    g_test_add_func("/scan/damaged-gzip", test_damaged_gzip);
    g_test_add_func("/scan/later-gzip-member", test_later_gzip_member);
    g_test_add_func("/scan/shrinking", test_shrinking);
}
