/* GLib's locks are made of futexes that ThreadSanitizer cannot see. The linker sends our calls
 * through these, which tell it. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define WRAPPER(Type, name, ...)                                                                   \
    Type __real_##name(__VA_ARGS__);                                                               \
    Type __wrap_##name(__VA_ARGS__);                                                               \
    Type __wrap_##name(__VA_ARGS__)

WRAPPER(void, g_mutex_lock, GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAPPER(gboolean, g_mutex_trylock, GMutex *mutex)
{
    gboolean locked = __real_g_mutex_trylock(mutex);
    if (locked)
        __tsan_acquire(mutex);
    return locked;
}

WRAPPER(void, g_mutex_unlock, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAPPER(void, g_cond_wait, GCond *cond, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_cond_wait(cond, mutex);
    __tsan_acquire(mutex);
}

WRAPPER(gboolean, g_cond_wait_until, GCond *cond, GMutex *mutex, gint64 end_time)
{
    __tsan_release(mutex);
    gboolean signalled = __real_g_cond_wait_until(cond, mutex, end_time);
    __tsan_acquire(mutex);
    return signalled;
}

WRAPPER(void, g_once_init_leave, void *location, gsize result)
{
    __tsan_release(location);
    __real_g_once_init_leave(location, result);
}
