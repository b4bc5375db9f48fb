/* Driving Paraver, with a shell script in its place. */
#include "support/support.h"

#include "import/inputs.h"
#include "paraver/instance.h"
#include "paraver/link.h"

#include <glib/gstdio.h>
#include <utime.h>

#define BODY "1:1:1:1:1:0:9:1\n"
#define HEADER(end) "#Paraver (01/01/2027 at 10:00):" end ":1(1):1:1(1:1)\n"

/* A stand-in for Paraver that logs each signal with the request it finds. */
#define LISTEN "trap 'echo zoom >>log; cat paraload.sig >>log' USR2;"
#define IDLE "echo $$ >wxparaver-$(id -un); echo ready >>log; while :; do sleep 0.1; done"

static char *home_path(const char *name)
{
    return g_build_filename(g_get_home_dir(), name, NULL);
}

static void wait_for_log(const char *part)
{
    g_autofree char *path = home_path("log");
    for (guint tries = 0;; tries++) {
        g_autofree char *text = NULL;
        if ((g_file_get_contents(path, &text, NULL, NULL) && strstr(text, part)) || tries > 3000) {
            assert_contains(text, part);
            return;
        }
        g_usleep(10000);
    }
}

/* Runs a script in a copy of the shell with that name. */
static GSubprocess *start(const char *name, const char *script)
{
    g_autofree char *settings = home_path(".paraver"), *program = home_path(name), *shell = NULL;
    gsize size = 0;
    g_assert_cmpint(g_mkdir_with_parents(settings, 0700), ==, 0);
    g_assert_true(g_file_get_contents("/bin/sh", &shell, &size, NULL));
    g_assert_true(g_file_set_contents_full(program, shell, (gssize)size, 0, 0700, NULL));

    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(0);
    g_subprocess_launcher_set_cwd(launcher, g_get_home_dir());
    GSubprocess *process = g_subprocess_launcher_spawn(launcher, NULL, program, "-c", script, NULL);
    wait_for_log("ready");
    return process;
}

static void stop(GSubprocess *process)
{
    g_subprocess_force_exit(process);
    g_subprocess_wait(process, NULL, NULL);
}

static void test_strangers(void)
{
    g_autoptr(GSubprocess) other = start("editor", LISTEN IDLE);
    g_setenv("PARAVER_LOADED", g_subprocess_get_identifier(other), TRUE);
    g_assert_cmpint(hr_paraver_running(), ==, 0);
    g_setenv("PARAVER_LOADED", "-1", TRUE);
    g_assert_cmpint(hr_paraver_running(), ==, 0);
    g_unsetenv("PARAVER_LOADED");
    stop(other);
}

static void test_still_starting(void)
{
    g_autoptr(GSubprocess) deaf = start("wxparaver.bin", IDLE);
    g_assert_cmpint(hr_paraver_running(), ==, 0);
    stop(deaf);
}

/* Lists the trace as the one that Paraver loaded last, `age` seconds ago. */
static void set_latest(const char *input, int age)
{
    g_autofree char *path = home_path(".paraver/paraverdb");
    g_assert_true(g_file_set_contents(path, input, -1, NULL));
    time_t when = time(NULL) + 1 - age;
    g_assert_cmpint(g_utime(path, &(struct utimbuf){when, when}), ==, 0);
}

/* A `wxparaver` that logs its arguments and fails. */
static void install_launcher(void)
{
    g_autofree char *script =
        g_strdup_printf("#!/bin/sh\nprintf '<%%s>' \"$@\" >>'%s/log'; exit 1", g_get_home_dir());
    g_autofree char *program = test_write("paraver/bin/wxparaver", script);
    g_autofree char *home = test_path("paraver");
    g_assert_cmpint(g_chmod(program, 0700), ==, 0);
    g_assert_cmpint(g_mkdir_with_parents(g_get_home_dir(), 0700), ==, 0);
    g_setenv("PARAVER_HOME", home, TRUE);
}

static void test_show(void)
{
    g_autofree char *whole = test_write_trace("a b/whole", HEADER("9000") BODY, NULL, NULL);
    g_autofree char *text = g_strdup_printf(
        HEADER("900") "#20270101:CUTTER:RUNAPP:\"%s\":3000:3100:3900\n" BODY, whole);
    g_autofree char *cut = test_write_trace("a b/cut", text, NULL, NULL);
    g_autofree char *result = test_write_trace("a b/out", HEADER("900000_ns") BODY, NULL, NULL);
    g_autoptr(HrInput) input = hr_input_describe(cut, NULL, NULL);
    g_autofree char *view = test_write("a b/stress.cfg", "window_name Stress\n\n");
    HrConverted converted = {result, (char *[]){view, NULL}};
    install_launcher();
    g_autoptr(GSubprocess) paraver = start("wxparaver.bin", LISTEN IDLE);

    const struct {
        const char *latest;
        int age;
        const char *request;
    } cases[] = {
        {whole, 3600, "headroom/selection.cfg\">"},
        {whole, 0, "zoom\n\n3100:3201\n"},
        {cut, 0, "zoom\n\n100:201\n"},
        {result, 0, "zoom\n\n100000:200500\n"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        set_latest(cases[i].latest, cases[i].age);
        g_autofree char *told =
            hr_paraver_show(input, &converted, (HrSpan){100000, 200500}, NULL, NULL);
        assert_contains(told, "Asked Paraver");
        wait_for_log(cases[i].request);
    }
    stop(paraver);

    g_autofree char *copy = test_path("headroom/selection.cfg"), *zoomed = NULL;
    g_assert_true(g_file_get_contents(copy, &zoomed, NULL, NULL));
    assert_contains(zoomed, "Stress\nwindow_begin_time_relative 0.111111");
    assert_contains(zoomed, "\nwindow_end_time_relative 0.222777");
}

static void test_opening(void)
{
    g_autofree char *result = test_write_trace("a b/out", HEADER("9") BODY, NULL, NULL);
    HrConverted converted = {result, (char *[]){"/v w/1.cfg", "/2.cfg", NULL}};
    install_launcher();

    g_autoptr(GError) error = NULL;
    g_assert_false(hr_paraver_open(&converted, NULL, &error));
    assert_contains(error->message, "did not start");
    wait_for_log("a b/out.prv></2.cfg></v w/1.cfg>");

    g_autoptr(GSubprocess) paraver = start("wxparaver.bin", LISTEN IDLE);
    g_assert_true(hr_paraver_open(&converted, NULL, NULL));
    wait_for_log("a b/out.prv\"><\"/2.cfg\"><\"/v w/1.cfg\">");
    stop(paraver);
}

static char *add_hints_to(const char *archive, GError **error)
{
    g_autofree char *folder = home_path(".paraver"), *path = home_path(".paraver/workspaces.xml");
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(!archive || g_file_set_contents(path, archive, -1, NULL));
    hr_paraver_add_hints(error);

    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

#define MINE(version)                                                                              \
    "<item><first>Mine &amp; é</first><second version=\"" version "\"><name></name></second></"    \
    "item>"
#define ARCHIVE(item)                                                                              \
    "<boost_serialization><workspace_manager><workspaces><count>1</count>" item "</workspaces>"    \
    "<workspacesOrder><count>1</count><item>Mine</item></workspacesOrder>"                         \
    "</workspace_manager></boost_serialization>"

static void test_hints(void)
{
    g_autofree char *fresh = add_hints_to(NULL, NULL);
    g_autofree char *view =
        g_build_filename(g_get_user_data_dir(), "headroom/views/stress.cfg", NULL);
    g_assert_true(g_file_test(view, G_FILE_TEST_IS_REGULAR));
    assert_contains(fresh, view);
    assert_contains(fresh, "AgAAAIdTmgU=");

    g_autofree char *added = add_hints_to(ARCHIVE(MINE("2")), NULL);
    assert_contains(added, "<count>2</count>" MINE("2") "<item ");
    assert_contains(added, "<count>2</count><item>Mine</item><item>Headroom</item>");
    g_autofree char *again = add_hints_to(NULL, NULL);
    g_assert_cmpstr(again, ==, added);

    static const char *const unknown[] = {ARCHIVE(MINE("1")), "<boost_serialization/>", "<boost_"};
    for (guint i = 0; i < G_N_ELEMENTS(unknown); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *kept = add_hints_to(unknown[i], &error);
        g_assert_error(error, HR_ERROR, HR_ERROR_INPUT);
        g_assert_cmpstr(kept, ==, unknown[i]);
    }
}

TEST_CASES
{
    g_unsetenv("PARAVER_LOADED");
    g_test_add_func("/paraver-link/strangers", test_strangers);
    g_test_add_func("/paraver-link/still-starting", test_still_starting);
    g_test_add_func("/paraver-link/show", test_show);
    g_test_add_func("/paraver-link/open", test_opening);
    g_test_add_func("/paraver-link/hints", test_hints);
}
