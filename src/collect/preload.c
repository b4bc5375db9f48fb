/* libheadroom-preload.so, which `record --addresses` loads into the program. It tells the recorder
 * of large allocations and their callers; see allocations.h. It needs only the C library, starts no
 * thread and keeps no file open. */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Smaller blocks stay in the caches, and are too many to follow cheaply. */
#define SMALLEST (128 << 10)
#define FRAMES 12
/* A recorder that takes nothing for this long is given up. */
#define PATIENCE_MS 1000

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    void *(*memalign)(size_t, size_t);
    void *(*aligned_alloc)(size_t, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    void (*free)(void *);
} next;

static atomic_bool following;
static char pipe_path[64], program[PATH_MAX];
static unsigned long long pipe_inode;
static struct link_map *self;
static __thread bool busy __attribute__((tls_model("initial-exec")));

/* FALSE while dlsym() itself allocates, which copes with getting nothing. */
static bool find_next(void)
{
    if (next.free || busy)
        return next.free != NULL;
    busy = true;
    next.malloc = dlsym(RTLD_NEXT, "malloc");
    next.calloc = dlsym(RTLD_NEXT, "calloc");
    next.realloc = dlsym(RTLD_NEXT, "realloc");
    next.memalign = dlsym(RTLD_NEXT, "memalign");
    next.aligned_alloc = dlsym(RTLD_NEXT, "aligned_alloc");
    next.posix_memalign = dlsym(RTLD_NEXT, "posix_memalign");
    next.free = dlsym(RTLD_NEXT, "free");
    busy = false;
    return true;
}

__attribute__((constructor)) static void start(void)
{
    const char *setting = getenv("HEADROOM_ALLOCATIONS");
    char *path = NULL;
    if (!setting || readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return;
    pipe_inode = strtoull(setting, &path, 10);
    snprintf(pipe_path, sizeof pipe_path, "%s", path);
    dladdr1(&next, &(Dl_info){0}, (void **)&self, RTLD_DL_LINKMAP);
    backtrace(&(void *){NULL}, 1); /* its first call loads a library */
    following = true;
}

/* The time, if a block of this size is to be told of; otherwise 0. */
static unsigned long long time_for(size_t size)
{
    struct timespec now;
    if (size < SMALLEST || !following || busy || clock_gettime(CLOCK_MONOTONIC, &now) != 0)
        return 0;
    return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

typedef struct {
    char text[PIPE_BUF]; /* so that the lines of several threads do not mix */
    size_t length;
    ElfW(Addr) address; /* of the frame being added */
} Line;

static int add_frame(struct dl_phdr_info *module, size_t size, void *data)
{
    Line *line = data;
    ElfW(Addr) offset = line->address - module->dlpi_addr;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || offset - segment->p_vaddr >= segment->p_memsz)
            continue;
        char whole[PATH_MAX];
        const char *name = module->dlpi_name;
        name = !*name ? program : *name != '/' && realpath(name, whole) ? whole : name;
        size_t room = sizeof line->text - line->length;
        size_t n = snprintf(line->text + line->length, room, "\t%zx %s", (size_t)offset, name);
        line->length += n < room && module->dlpi_addr != self->l_addr ? n : 0;
        return 1;
    }
    return 0;
}

/* The pipe is opened each time, since a program may close any file and reuse its number. Holding
 * its reading end too rules out SIGPIPE. */
static bool send_line(const Line *line)
{
    struct stat status;
    if (stat(pipe_path, &status) != 0 || !S_ISFIFO(status.st_mode) || status.st_ino != pipe_inode)
        return false;
    int fd = open(pipe_path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    bool alive = true;
    while (fd >= 0 && alive && write(fd, line->text, line->length) < 0 && errno == EAGAIN)
        alive = poll(&(struct pollfd){fd, POLLOUT}, 1, PATIENCE_MS) != 0;
    close(fd);
    return alive;
}

/* Of an allocation or, with a size of 0, a release. */
static void *tell(unsigned long long time, void *block, size_t size)
{
    if (!time || !block)
        return block;
    int code = errno, cancelling;
    busy = true;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    Line line;
    line.length =
        snprintf(line.text, sizeof line.text, size ? "+ %llu %d %zu %zu" : "- %llu %d %zu", time,
                 getpid(), (size_t)block, size);
    void *frames[FRAMES];
    for (int i = 0, n = size ? backtrace(frames, FRAMES) : 0; i < n; i++) {
        line.address = (ElfW(Addr))frames[i] - 1; /* within the call, not after it */
        dl_iterate_phdr(add_frame, &line);
    }
    line.text[line.length++] = '\n';
    if (!send_line(&line))
        following = false;
    pthread_setcancelstate(cancelling, NULL);
    busy = false;
    errno = code;
    return block;
}

void *malloc(size_t size)
{
    unsigned long long time = time_for(size);
    return find_next() ? tell(time, next.malloc(size), size) : NULL;
}

void *calloc(size_t nmemb, size_t size)
{
    unsigned long long time = time_for(nmemb * size);
    return find_next() ? tell(time, next.calloc(nmemb, size), nmemb * size) : NULL;
}

void *memalign(size_t alignment, size_t size)
{
    unsigned long long time = time_for(size);
    return find_next() ? tell(time, next.memalign(alignment, size), size) : NULL;
}

void *aligned_alloc(size_t alignment, size_t size)
{
    unsigned long long time = time_for(size);
    return find_next() ? tell(time, next.aligned_alloc(alignment, size), size) : NULL;
}

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    unsigned long long time = time_for(size);
    int code = find_next() ? next.posix_memalign(memptr, alignment, size) : ENOMEM;
    tell(time, code == 0 ? *memptr : NULL, size);
    return code;
}

void *realloc(void *ptr, size_t size)
{
    if (!find_next())
        return NULL;
    size_t before = malloc_usable_size(ptr);
    unsigned long long time = time_for(size);
    tell(time_for(before), ptr, 0);
    void *block = next.realloc(ptr, size);
    if (!block && size > 0)
        tell(time_for(before), ptr, before); /* it lives on */
    return tell(time, block, size);
}

void free(void *ptr)
{
    if (ptr && find_next())
        next.free(tell(time_for(malloc_usable_size(ptr)), ptr, 0));
}
