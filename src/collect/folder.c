#include "collect/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* An empty file whose name tells the job that the folder belongs to. */
#define MARK_PREFIX ".job-"
#define MAX_RUNS 10000

/* The variables that give a process's rank, and that are equal in all processes of a job. mpirun
 * comes first, since Slurm's are set under it too. */
static const char *const launchers[][3] = {
    {"OMPI_COMM_WORLD_RANK", "PMIX_NAMESPACE", "OMPI_COMM_WORLD_SIZE"},
    {"PALS_RANKID", "PALS_APID", "PALS_APID"},
    {"PMI_RANK", "SLURM_JOB_ID", "PMI_SIZE"},
    {"SLURM_PROCID", "SLURM_JOB_ID", "SLURM_STEP_ID"},
    {"PMIX_RANK", "PMIX_NAMESPACE", "PMIX_NAMESPACE"},
};

static const char *launcher_says(guint column)
{
    for (gsize i = 0; i < G_N_ELEMENTS(launchers); i++)
        if (g_getenv(launchers[i][0]))
            return g_getenv(launchers[i][column]) ? g_getenv(launchers[i][column]) : "";
    return "";
}

guint hr_launched_rank(void)
{
    return (guint)g_ascii_strtoull(launcher_says(0), NULL, 10);
}

gboolean hr_folder_is_recording(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (*name != '.' && g_str_has_suffix(name, HR_PART_SUFFIX))
            return TRUE;
    return FALSE;
}

static int create(const char *stem, const char *suffix, int flags)
{
    g_autofree char *path = g_strconcat(stem, suffix, NULL);
    return open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
}

int hr_folder_claim(const char *folder, char **stem, GError **error)
{
    g_autofree char *mark = g_strdup_printf(MARK_PREFIX "%08x%08x", g_str_hash(launcher_says(1)),
                                            g_str_hash(launcher_says(2)));
    g_autofree char *first = g_canonicalize_filename(folder, NULL);
    for (guint n = 1; n <= MAX_RUNS; n++) {
        g_autofree char *tried = n == 1 ? g_strdup(folder) : g_strdup_printf("%s-%u", first, n);
        g_autofree char *mark_path = g_build_filename(tried, mark, NULL);
        g_autofree char *own = g_strdup_printf("%s/rank-%u", tried, hr_launched_rank());
        /* The mark is made first and looked for last, so a part of this job is never without it. */
        if (hr_folder_is_recording(tried) && access(mark_path, F_OK) != 0)
            continue;
        if (g_mkdir_with_parents(tried, 0777) != 0)
            break;
        close(create(mark_path, "", 0));
        int fd = create(own, HR_PART_SUFFIX, O_EXCL);
        if (fd >= 0) {
            *stem = g_steal_pointer(&own);
            return fd;
        }
        if (errno != EEXIST)
            break;
    }
    hr_fail_errno(error, folder);
    return -1;
}

gboolean hr_write_all(int fd, const char *bytes, gsize size)
{
    for (gssize n; size > 0; bytes += n, size -= n)
        if ((n = write(fd, bytes, size)) < 0)
            return FALSE;
    return TRUE;
}
