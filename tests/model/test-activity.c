/* What each thread did, as the cursors give it. */
#include "support/support.h"

#include "import/text/chunks.h"
#include "model/activity-builder.h"
#include "platform/mapping.h"

#define assert_same_items(prefix, a, b, ...)                                                       \
    G_STMT_START                                                                                   \
    {                                                                                              \
        __auto_type x_ = prefix(a, __VA_ARGS__);                                                   \
        __auto_type y_ = prefix(b, __VA_ARGS__);                                                   \
        g_assert_cmpuint(prefix##_left(&x_), ==, prefix##_left(&y_));                              \
        for (; prefix##_peek(&x_); prefix##_next(&x_), prefix##_next(&y_))                         \
            g_assert_cmpmem(prefix##_peek(&x_), sizeof *prefix##_peek(&x_), prefix##_peek(&y_),    \
                            sizeof *prefix##_peek(&y_));                                           \
    }                                                                                              \
    G_STMT_END

static void test_chunks_change_nothing(void)
{
    g_autoptr(HrQuery) usual = test_demo();
    hr_chunks_set_size(300);
    g_autoptr(HrQuery) chopped = test_demo();
    hr_chunks_set_size(0);

    const HrActivity *a = usual->run->recording->activity, *b = chopped->run->recording->activity;
    g_assert_cmpuint(hr_activity_count(a, 0, HR_TRACK_CALLS), >, 0);
    for (guint thread = 0; thread < usual->run->input->n_threads; thread++) {
        for (HrTrack track = 0; track < HR_N_TRACKS; track++)
            assert_same_items(hr_slices, a, b, thread, track);
        assert_same_items(hr_code_samples, a, b, thread);
    }
}

/* `outer` calls `inner`, which makes an MPI call; later the thread waits for a lock and for I/O. */
static const char story[] =
    "#Paraver (d):1000_ns:1(1):1:1(1:1)\n"
    "1:1:1:1:1:0:100:2\n"
    "1:1:1:1:1:100:300:1\n2:1:1:1:1:100:60000019:1\n2:1:1:1:1:200:60000019:2\n"
    "1:1:1:1:1:300:400:5\n2:1:1:1:1:300:50000002:8\n"
    "1:1:1:1:1:400:600:1\n2:1:1:1:1:400:50000002:0\n2:1:1:1:1:500:60000019:0\n"
    "1:1:1:1:1:600:700:5\n1:1:1:1:1:700:750:12\n"
    "1:1:1:1:1:750:1000:1\n2:1:1:1:1:900:60000019:0\n";
static const char story_labels[] =
    "EVENT_TYPE\n9 50000002 MPI Collective Comm\nVALUES\n8 MPI_Barrier\n0 Outside MPI\n\n"
    "EVENT_TYPE\n0 60000019 User function\nVALUES\n0 End\n1 outer\n2 inner\n";

static HrQuery *open_story(void)
{
    g_autofree char *path = test_write_trace("story", story, story_labels, NULL);
    return test_query(path, NULL);
}

/* Each slice as "BEGIN-END:NAME", after a "+" if it goes on with an earlier one. A region is named
 * with those around it. */
static void assert_track(const HrRecording *recording, HrTrack track, const char *expected)
{
    static const char *const pauses[HR_N_PAUSES] = {"other",  "idle",    "unborn", "sync", "lock",
                                                    "tracer", "runtime", "io",     "off"};
    const HrNames *names = recording->names;
    g_autoptr(GString) text = g_string_new(NULL);
    HrSlices slices = hr_slices(recording->activity, 0, track);
    for (const HrSlice *slice; (slice = hr_slices_next(&slices));) {
        g_string_append_printf(text, "%s%u-%u", slice->first ? "" : "+", (guint)slice->begin,
                               (guint)slice->end);
        if (track == HR_TRACK_PAUSES || track == HR_TRACK_CALLS)
            g_string_append_printf(text, ":%s",
                                   track == HR_TRACK_PAUSES ? pauses[slice->name]
                                                            : names->sites.at[slice->name].name);
        for (guint32 id = slice->name; track >= HR_TRACK_FUNCTIONS && id != HR_NO_REGION;
             id = names->regions.at[id].parent)
            g_string_append_printf(text, ":%s", names->regions.at[id].place->function);
        g_string_append_c(text, ' ');
    }
    g_assert_cmpstr(g_strchomp(text->str), ==, expected);
}

static void test_tracks(void)
{
    g_autoptr(HrQuery) query = open_story();
    const HrRecording *recording = query->run->recording;
    assert_track(recording, HR_TRACK_COMPUTING, "100-300 400-600 +750-1000");
    assert_track(recording, HR_TRACK_CALLS, "300-400:MPI_Barrier");
    assert_track(recording, HR_TRACK_PAUSES, "0-100:unborn 600-700:sync 700-750:io");
    assert_track(recording, HR_TRACK_FUNCTIONS, "100-200:outer 200-500:inner:outer +500-900:outer");
    assert_track(recording, HR_TRACK_OPENMP, "");
    HrSpan extent = hr_activity_extent(recording->activity, 0);
    g_assert_true(extent.from == 100 && extent.to == 1000);
}

static void test_cursors(void)
{
    g_autoptr(HrQuery) query = open_story();
    const HrActivity *activity = query->run->recording->activity;
    HrSlices pauses = hr_slices(activity, 0, HR_TRACK_PAUSES), copy = pauses;
    g_assert_cmpuint(hr_slices_find(&pauses, 700)->name, ==, HR_PAUSE_IO);
    g_assert_cmpuint(hr_slices_find(&pauses, 99)->name, ==, HR_PAUSE_NOT_CREATED);
    g_assert_null(hr_slices_find(&pauses, 100));
    g_assert_cmpuint(hr_slices_index(&pauses), ==, 1);
    g_assert_null(hr_slices_seek(&pauses, 750));
    g_assert_null(hr_slices_next(&pauses));
    g_assert_cmpuint(hr_slices_left(&copy), ==, 3);

    HrSlices within = hr_slices_within(activity, 0, HR_TRACK_PAUSES, (HrSpan){150, 650});
    g_assert_cmpuint(hr_slices_next(&within)->begin, ==, 600);
    g_assert_null(hr_slices_next(&within));
    HrSlices none = hr_slices(activity, 0, HR_TRACK_OPENMP);
    g_assert_null(hr_slices_seek(&none, 0));
}

/* Polling that is only reported after its slices were packed still moves their time. */
static void test_packed_slices_change(void)
{
    const guint n = 10 * HR_BLOCK, since = 3 * HR_BLOCK + 5;
    HrNames *names = hr_names_new();
    const HrPlace *frames[HR_SITE_FRAMES];
    for (guint i = 0; i < HR_SITE_FRAMES; i++)
        frames[i] = names->nowhere;
    guint32 site = hr_names_site(names, "MPI_Test", FALSE, frames);
    HrActivity *activity = hr_activity_new(1);
    HrThreadActivity *thread = activity->threads;
    for (guint64 i = 0; i < n; i++) {
        hr_track_add(activity, thread, HR_TRACK_COMPUTING, 100 * i, 100 * i + 90, 0)->counts =
            (HrCounts){(float)i, 0x1p40f, NAN};
        hr_track_add(activity, thread, HR_TRACK_CALLS, 100 * i + 90, 100 * i + 100, site);
    }
    hr_track_earlier(thread, HR_TRACK_CALLS, n - 2)->counts.misses = 7;
    hr_activity_add_polling(thread, (guint64)100 * since, (guint64)90 * n, 1);
    hr_activity_finish(activity, names);

    HrSlices computing = hr_slices(activity, 0, HR_TRACK_COMPUTING);
    HrSlices calls = hr_slices(activity, 0, HR_TRACK_CALLS);
    g_assert_cmpuint(hr_slices_left(&computing), ==, since);
    g_assert_cmpuint(hr_slices_left(&calls), ==, n);
    for (guint64 i = n; i-- > 0;) {
        const HrSlice *call = hr_slices_find(&calls, 100 * i + 99);
        g_assert_cmpuint(hr_slices_index(&calls), ==, i);
        g_assert_cmpuint(call->begin, ==, 100 * i + (i < since ? 90 : 0));
        g_assert_true((hr_slices_counts(&calls, call).misses == 7) == (i == 1));
    }
    for (guint i = 0; i < since; i++) {
        HrCounts counts = hr_slices_counts(&computing, hr_slices_next(&computing));
        g_assert_true(counts.instructions == i && counts.cycles == 0x1p40f && isnan(counts.misses));
    }
    hr_activity_free(activity);
    hr_names_free(names);
}

/* Two ranks, which compute for 6 and 8 of 10 seconds and then meet. */
static gboolean make_up(HrRecording *recording, HrNeeds wanted, HrProgress *progress,
                        GError **error)
{
    const guint64 second = HR_SECOND;
    const HrPlace *frames[HR_SITE_FRAMES];
    for (guint i = 0; i < HR_SITE_FRAMES; i++)
        frames[i] =
            i == 0 ? hr_names_place(recording->names, "main", "a.c", 7) : recording->names->nowhere;
    guint32 site = hr_names_site(recording->names, "MPI_Recv", FALSE, frames);
    HrActivity *activity = recording->activity = hr_activity_new(2);
    for (guint i = 0; i < 2; i++) {
        guint64 arrival = (6 + 2 * i) * second;
        hr_track_add(activity, &activity->threads[i], HR_TRACK_COMPUTING, 0, arrival, 0);
        hr_track_add(activity, &activity->threads[i], HR_TRACK_CALLS, arrival, 10 * second, site);
    }
    return TRUE;
}

static char *advise(const HrRecording *recording, HrNeeds lacking)
{
    return g_strdup("Make up more.");
}

/* The analyses need no file, and their advice is the importer's. */
static void test_without_a_file(void)
{
    static const HrImporter importer = {HR_NEED_CALLS | HR_NEED_COMPUTING, .read = make_up,
                                        .advise = advise};
    g_autoptr(HrInput) input = hr_input_new(&importer, sizeof(HrInput), "made-up", 0);
    hr_input_set_ranks(input,
                       g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(HrRank)),
                                           (HrRank[]){{.n_threads = 1}, {.n_threads = 1}}, 2));
    input->duration = 10 * HR_SECOND;
    HrMapping *mapping = hr_mapping_new_empty(input->name);
    g_autoptr(HrRecording) recording = hr_recording_new(input, mapping, FALSE);
    g_assert_true(hr_recording_read(recording, HR_NEED_ANYTHING, NULL, NULL));
    g_autoptr(HrRun) run =
        hr_run_new(recording, mapping, (HrPlatform *[HR_CURVED_MEMORIES]){0}, FALSE);
    g_autoptr(HrQuery) query = hr_query_new_full(run);

    g_autoptr(HrTable) sites = test_table(query, "call-sites");
    g_assert_cmpuint(sites->n_rows, ==, 1);
    g_assert_cmpstr(hr_table_text(sites, 0, "location"), ==, "a.c:7");
    assert_near(hr_table_number(sites, 0, "time_percent"), 30, 1e-9);
    g_autoptr(GError) error = NULL;
    g_assert_null(hr_query_table(query, "objects", &error));
    assert_contains(error->message, "Make up more.");
}

TEST_CASES
{
    g_test_add_func("/activity/tracks", test_tracks);
    g_test_add_func("/activity/cursors", test_cursors);
    g_test_add_func("/activity/packed", test_packed_slices_change);
    g_test_add_func("/activity/without-a-file", test_without_a_file);
    g_test_add_func("/activity/chunks", test_chunks_change_nothing);
}
