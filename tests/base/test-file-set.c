/* Writing several files as one, whatever fails. It replaces fsync() and open(), so it is a program
 * of its own. */
#include "support/support.h"

#include "base/file-set.h"
#include "base/resources.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

static void assert_holds(const char *path, const char *expected)
{
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    g_assert_cmpstr(text, ==, expected);
}

/* The second file's folder vanishes, so the commit fails after the first was set aside. */
static void test_file_set_rolls_back(void)
{
    g_autofree char *key = test_write("key", "old"), *other = test_write("sub/other", "old too");
    g_autofree char *sub = test_path("sub"), *moved = test_path("moved");
    g_autoptr(GString) text = g_string_new("new");
    g_autoptr(HrFileSet) set = hr_file_set_new(NULL);
    g_assert_true(hr_file_set_add(set, key, text, NULL) && hr_file_set_drop(set, other, NULL));
    g_assert_cmpint(g_rename(sub, moved), ==, 0);
    g_free(test_write("sub", "now a file"));

    g_autoptr(GError) error = NULL;
    g_assert_false(hr_file_set_commit(set, &error));
    assert_contains(error->message, "Nothing was changed");
    assert_holds(key, "old");
}

static void test_file_set_with_sigchld_ignored(void)
{
    signal(SIGCHLD, SIG_IGN);
    hr_init();
    test_file_set_rolls_back();
}

/* While `key` is set, each sync logs a word: "f" or "d" for a file or a directory, the first letter
 * of what the key then holds, and how many names its folder has. A commit's child logs too. */
static struct {
    char *key, *folder, *log;
    gboolean fail_files, fail_folders;
} syncs;

int fsync(int fd)
{
    struct stat status;
    if (!syncs.key || fstat(fd, &status) != 0)
        return 0;

    gboolean is_folder = S_ISDIR(status.st_mode);
    g_autofree char *text = NULL;
    g_file_get_contents(syncs.key, &text, NULL, NULL);
    g_autoptr(GDir) listing = g_dir_open(syncs.folder, 0, NULL);
    guint names = 0;
    for (const char *name; (name = g_dir_read_name(listing));)
        names += !g_str_has_suffix(name, ".part");

    int log = open(syncs.log, O_WRONLY | O_CREAT | O_APPEND, 0600);
    dprintf(log, "%c%c%u ", is_folder ? 'd' : 'f', text ? *text : '-', names);
    close(log);
    errno = EIO;
    return (is_folder ? syncs.fail_folders : syncs.fail_files) ? -1 : 0;
}

/* Writes `content` to the first `n` of two files. */
static gboolean commit_and_check_syncs(const char *content, guint n, const char *expected)
{
    g_autofree char *other = test_path("set/other");
    g_autoptr(GString) text = g_string_new(content);
    g_autoptr(HrFileSet) set = hr_file_set_new(NULL);
    g_assert_true(hr_file_set_add(set, syncs.key, text, NULL));
    g_assert_true(n == 1 || hr_file_set_add(set, other, text, NULL));
    g_unlink(syncs.log);
    gboolean committed = hr_file_set_commit(set, NULL);
    assert_holds(syncs.log, expected);
    return committed;
}

static void test_file_set_syncs(void)
{
    g_autofree char *folder = test_path("set"), *key = test_path("set/key"),
                    *log = test_path("log");
    g_mkdir_with_parents(folder, 0700);
    syncs.key = key, syncs.folder = folder, syncs.log = log;

    g_assert_true(commit_and_check_syncs("A", 1, NULL));
    g_assert_true(commit_and_check_syncs("B", 1, "fA1 dB1 "));
    g_unlink(key);
    g_assert_true(commit_and_check_syncs("C", 2, NULL));
    /* The folder is synced with the new files in place and the two old ones still hidden in it. */
    g_assert_true(commit_and_check_syncs("D", 2, "fC2 fC2 dD4 "));

    syncs.fail_folders = TRUE;
    g_assert_false(commit_and_check_syncs("E", 2, "fD2 fD2 dE4 "));
    syncs.fail_files = TRUE;
    g_assert_false(commit_and_check_syncs("F", 1, "fD2 "));
    assert_holds(key, "D");
    syncs.key = NULL;
}

/* Stands in for open(), to imitate a network file system while `no_unnamed_files` is set. */
static gboolean no_unnamed_files;
int open_on_network(const char *path, int flags, mode_t mode) __asm__("open64");

int open_on_network(const char *path, int flags, mode_t mode)
{
    errno = EOPNOTSUPP;
    return no_unnamed_files && (flags & O_TMPFILE) == O_TMPFILE
               ? -1
               : openat(AT_FDCWD, path, flags, mode);
}

static void test_out_of_memory_leaves_no_draft(void)
{
    g_autofree char *path = test_write("out/result", "old"), *folder = test_path("out");
    pid_t child = fork();
    if (child == 0) {
        no_unnamed_files = TRUE;
        hr_file_set_open(hr_file_set_new(NULL), path, NULL);
        GDir *listing = g_dir_open(folder, 0, NULL);
        g_assert_true(g_dir_read_name(listing) && g_dir_read_name(listing));
        hr_out_of_memory();
    }
    int status = 0;
    g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    g_assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 1);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_assert_cmpstr(g_dir_read_name(listing), ==, "result");
    g_assert_null(g_dir_read_name(listing));
    assert_holds(path, "old");
}

static void test_file_set_protects(void)
{
    g_autofree char *input = test_write("input", "precious");
    g_autofree char *hard = test_path("hard"), *soft = test_path("soft"), *folder = test_path(".");
    g_assert_true(link(input, hard) == 0 && symlink("input", soft) == 0);
    const char *const targets[] = {input, hard, soft, folder};
    for (gsize i = 0; i < G_N_ELEMENTS(targets); i++)
        g_assert_false(hr_file_save(targets[i], "x", 1, (const char *[]){input, NULL}, NULL));
    assert_holds(input, "precious");
}

TEST_CASES
{
    g_test_add_func("/file-set/rolls-back", test_file_set_rolls_back);
    g_test_add_func("/file-set/protects", test_file_set_protects);
    g_test_add_func("/file-set/sigchld-ignored", test_file_set_with_sigchld_ignored);
    g_test_add_func("/file-set/syncs", test_file_set_syncs);
    g_test_add_func("/file-set/out-of-memory", test_out_of_memory_leaves_no_draft);
}
