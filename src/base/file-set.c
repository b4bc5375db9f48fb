/* Writes drafts beside their targets, then syncs them and swaps them into place. */
#include "base/file-set.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct HrFile {
    char *path;
    char *folder;
    char *draft;  /* the path of the new content; NULL for a file to drop */
    char *backup; /* the hidden name of the old content during the commit */
    int fd;
    gboolean named; /* whether `draft` is a hidden file, not a descriptor */
    GList link;     /* in `named_drafts` */
};

struct HrFileSet {
    GPtrArray *files;
    GStrv inputs;
};

static GQueue named_drafts;
G_LOCK_DEFINE_STATIC(named_drafts);

static void file_free(gpointer data)
{
    HrFile *file = data;
    if (file->fd >= 0)
        close(file->fd);
    if (file->named) {
        unlink(file->draft);
        G_LOCK(named_drafts);
        g_queue_unlink(&named_drafts, &file->link);
        G_UNLOCK(named_drafts);
    }
    g_free(file->path);
    g_free(file->folder);
    g_free(file->draft);
    g_free(file->backup);
    g_free(file);
}

HrFileSet *hr_file_set_new(const char *const *inputs)
{
    HrFileSet *set = g_new(HrFileSet, 1);
    set->files = g_ptr_array_new_with_free_func(file_free);
    set->inputs = g_strdupv((GStrv)inputs);
    return set;
}

void hr_file_set_free(HrFileSet *set)
{
    g_ptr_array_unref(set->files);
    g_strfreev(set->inputs);
    g_free(set);
}

void hr_file_set_abandon_all(void)
{
    G_LOCK(named_drafts);
    for (const GList *link = named_drafts.head; link; link = link->next)
        unlink(link->data);
    G_UNLOCK(named_drafts);
}

static gboolean check_target(const char *path, const char *const *inputs, GError **error)
{
    struct stat target, input;
    if (stat(path, &target) != 0)
        return errno == ENOENT || hr_fail_errno(error, path);
    if (!S_ISREG(target.st_mode))
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s exists and is not a regular file. Choose another name."), path);

    for (const char *const *name = inputs; name && *name; name++)
        if (stat(*name, &input) == 0 && input.st_dev == target.st_dev &&
            input.st_ino == target.st_ino)
            return hr_fail(error, HR_ERROR_INPUT,
                           _("Writing %s would replace the input %s. Choose another name or "
                             "folder for the output."),
                           path, *name);
    return TRUE;
}

static char *hidden_name(const char *folder, const char *suffix)
{
    g_autofree char *unique = g_uuid_string_random();
    return g_strdup_printf("%s/.headroom-%s.%s", folder, unique, suffix);
}

static HrFile *add_file(HrFileSet *set, const char *path, GError **error)
{
    if (!check_target(path, (const char *const *)set->inputs, error))
        return NULL;

    HrFile *file = g_new0(HrFile, 1);
    file->path = g_strdup(path);
    file->folder = g_path_get_dirname(path);
    file->backup = hidden_name(file->folder, "old");
    file->fd = -1;
    g_ptr_array_add(set->files, file);
    return file;
}

HrFile *hr_file_set_open(HrFileSet *set, const char *path, GError **error)
{
    HrFile *file = add_file(set, path, error);
    if (!file)
        return NULL;

    /* A file with no name vanishes with a killed process. Network file systems cannot make one. */
    file->fd = open(file->folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file->fd >= 0) {
        file->draft = g_strdup_printf("/proc/self/fd/%d", file->fd);
    } else {
        file->draft = hidden_name(file->folder, "part");
        file->fd = open(file->draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
        file->named = file->fd >= 0;
    }
    if (file->fd < 0) {
        hr_fail(error, HR_ERROR_SYSTEM, _("Cannot write %s: %s. Choose another folder."), path,
                g_strerror(errno));
        return NULL;
    }
    if (file->named) {
        file->link.data = file->draft;
        G_LOCK(named_drafts);
        g_queue_push_tail_link(&named_drafts, &file->link);
        G_UNLOCK(named_drafts);
    }

    struct stat earlier;
    if (stat(path, &earlier) == 0)
        fchmod(file->fd, earlier.st_mode & ACCESSPERMS);
    return file;
}

static gboolean fail_write(const HrFile *file, int cause, GError **error)
{
    return hr_fail(error, HR_ERROR_SYSTEM, _("Cannot write %s: %s. Nothing was changed."),
                   file->path, g_strerror(cause));
}

gboolean hr_file_write(HrFile *file, const void *data, gsize size, GError **error)
{
    for (gsize done = 0; done < size;) {
        gssize written = write(file->fd, (const char *)data + done, size - done);
        if (written < 0 && errno != EINTR)
            return fail_write(file, errno, error);
        done += MAX(written, 0);
    }
    return TRUE;
}

gboolean hr_file_set_add(HrFileSet *set, const char *path, const GString *text, GError **error)
{
    HrFile *file = hr_file_set_open(set, path, error);
    return file && hr_file_write(file, text->str, text->len, error);
}

gboolean hr_file_set_drop(HrFileSet *set, const char *path, GError **error)
{
    return add_file(set, path, error) != NULL;
}

/* Both of these return 0 or an errno. EINVAL is from a file system that has nothing to sync. */
static int sync_file(int fd)
{
    return fsync(fd) == 0 || errno == EINVAL ? 0 : errno;
}

static int sync_folders(HrFile *const *files, guint n)
{
    int cause = 0;
    for (guint i = 0; i < n && !cause; i++) {
        if (i > 0 && strcmp(files[i]->folder, files[i - 1]->folder) == 0)
            continue;
        int folder = open(files[i]->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (folder >= 0) {
            cause = sync_file(folder);
            close(folder);
        }
    }
    return cause;
}

/* NFS reports a full disk only on closing. A draft without a name has to stay open. */
static gboolean finish_draft(HrFile *file, gboolean sync, GError **error)
{
    int cause = sync ? sync_file(file->fd) : 0;
    if (!cause && file->named) {
        cause = close(file->fd) == 0 ? 0 : errno;
        file->fd = -1;
    }
    return !cause || fail_write(file, cause, error);
}

/* Gives the draft a name at which there is no file; returns -1 on failure. */
static int name_draft(const HrFile *file, const char *path)
{
    return file->named ? rename(file->draft, path)
                       : linkat(AT_FDCWD, file->draft, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

/* Hides the old files, names the new ones, and then deletes the old. The first file is hidden first
 * and named last, so that no reader finds it beside another set's files. Returns 0, or an errno
 * once the old files are back. It must be safe after fork(): no allocation and no locks. */
static int swap_files(HrFile *const *files, guint n, gboolean sync)
{
    int cause = 0;
    guint retired = 0, placed = 0;

    for (; retired < n && !cause; retired += !cause)
        if (rename(files[retired]->path, files[retired]->backup) != 0 && errno != ENOENT)
            cause = errno;
    for (; placed < n && !cause; placed += !cause) {
        const HrFile *file = files[n - 1 - placed];
        if (file->draft && name_draft(file, file->path) != 0)
            cause = errno;
    }
    if (sync && !cause)
        cause = sync_folders(files, n);

    for (guint i = 0; cause && i < placed; i++)
        unlink(files[n - 1 - i]->path);
    while (retired-- > 0) {
        if (cause)
            rename(files[retired]->backup, files[retired]->path);
        else
            unlink(files[retired]->backup);
    }
    return cause;
}

/* Paraver stops a tool by killing its process group. A child in a session of its own finishes the
 * swap all the same, so an earlier result is never left half replaced. */
static int swap_files_unkillable(HrFile *const *files, guint n, gboolean sync)
{
    pid_t child = fork();
    if (child < 0)
        return swap_files(files, n, sync);
    if (child == 0) {
        setsid();
        _exit(swap_files(files, n, sync));
    }

    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return errno;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
}

/* One file changes in a single step, and `backup` is free to serve for that. Returns 0 or an errno.
 * If the folder fails to sync, a power cut still leaves one of the two versions whole. */
static int swap_one_file(HrFile *file, gboolean sync)
{
    int cause =
        name_draft(file, file->backup) == 0 && rename(file->backup, file->path) == 0 ? 0 : errno;
    unlink(file->backup);
    if (sync && !cause)
        sync_folders(&file, 1);
    return cause;
}

static gboolean place_files(HrFile *const *files, guint n, GError **error)
{
    /* An earlier result is given up only once the new one is on the disk, so that a power cut
     * cannot take both. Under a new name there is nothing to lose, and no reason to wait. */
    gboolean sync = FALSE;
    for (guint i = 0; i < n; i++)
        sync |= access(files[i]->path, F_OK) == 0;
    for (guint i = 0; i < n; i++)
        if (files[i]->draft && !finish_draft(files[i], sync, error))
            return FALSE;

    int cause = n == 1 && files[0]->draft ? swap_one_file(files[0], sync)
                                          : swap_files_unkillable(files, n, sync);
    return !cause || fail_write(files[0], cause, error);
}

gboolean hr_file_set_commit(HrFileSet *set, GError **error)
{
    HrFile *const *files = (HrFile *const *)set->files->pdata;
    guint n = set->files->len;
    g_return_val_if_fail(n > 0, FALSE);

    /* Two runs that write several files to one folder take turns. */
    int folder = n > 1 ? open(files[0]->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    while (folder >= 0 && flock(folder, LOCK_EX) != 0 && errno == EINTR)
        ;
    gboolean placed = place_files(files, n, error);
    if (folder >= 0)
        close(folder);
    return placed;
}

gboolean hr_file_save(const char *path, const void *data, gsize size, const char *const *inputs,
                      GError **error)
{
    g_autoptr(HrFileSet) set = hr_file_set_new(inputs);
    HrFile *file = hr_file_set_open(set, path, error);
    return file && hr_file_write(file, data, size, error) && hr_file_set_commit(set, error);
}
