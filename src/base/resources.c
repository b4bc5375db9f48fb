/* Tunes the allocator and thread stacks, and turns a lack of memory into a message. */
#include "base/resources.h"

#include "base/file-set.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* A worker's heap otherwise grows by a system call for every few pages. */
#define HEAP_STEP (32 << 20)
/* Larger blocks are mapped by themselves, so they grow without being copied. */
#define LARGEST_ON_HEAP (1 << 20)
/* What glibc gives a thread under `ulimit -s unlimited`, so libraries expect no more. Otherwise
 * each gets `ulimit -s`, which some clusters set to gigabytes. */
#define THREAD_STACK (2 << 20)

static guint64 memory_limit;

/* Translated at the start, since that takes memory too. */
static const char *no_memory = "Out of memory.", *no_thread;

/* It allocates nothing, and may run in a signal handler. */
G_NORETURN static void give_up(const char *message)
{
    static atomic_flag said = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&said))
        pause();
    hr_file_set_abandon_all();

    const char *parts[] = {program_invocation_short_name, ": ", message, "\n"};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
    _exit(1);
}

void hr_out_of_memory(void)
{
    give_up(no_memory);
}

/* GLib reports both as fatal errors, which only their untranslated text tells apart. */
static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message,
                          gpointer data)
{
    if (strstr(message, "failed to allocate"))
        give_up(no_memory);
    if (g_str_has_prefix(message, "creating thread"))
        give_up(no_thread);
    g_log_default_handler(domain, level, message, data);
}

/* With too little left to format its message, GLib just aborts, and the font libraries use what a
 * failed allocation returned. Any other crash goes on. */
static void on_crash(int number)
{
    if (errno == ENOMEM)
        give_up(no_memory);
    raise(number);
}

static rlim_t soft_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

void hr_resources_init(void)
{
    rlim_t space = soft_limit(RLIMIT_AS), data = soft_limit(RLIMIT_DATA);
    memory_limit = MIN(space, data) == RLIM_INFINITY ? 0 : MIN(space, data);

    no_memory = _("Out of memory. Raise the limit (ulimit -v, or the job’s), or cut the trace.");
    no_thread = _("Cannot start a thread. Raise the limit on processes (ulimit -u) or on memory "
                  "(ulimit -v).");
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error, NULL);
    const struct sigaction once = {.sa_handler = on_crash, .sa_flags = SA_RESETHAND};
    sigaction(SIGABRT, &once, NULL);
    if (memory_limit)
        sigaction(SIGSEGV, &once, NULL);

#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, LARGEST_ON_HEAP);
    if (!memory_limit) {
        mallopt(M_TOP_PAD, HEAP_STEP);
        return;
    }
    mallopt(M_ARENA_MAX, 1); /* each thread's own heap would reserve 64 MiB */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
#endif
}

guint64 hr_memory_limit(void)
{
    return memory_limit;
}

void hr_memory_require(gsize size)
{
    if (!memory_limit)
        return;
    void *room = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        hr_out_of_memory();
    munmap(room, size);
}
