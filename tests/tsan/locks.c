/* The order that GLib's locks, counts of references and tasks give to our threads. */
#include "wrapper.h"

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

WRAPPER(void, g_rec_mutex_lock, GRecMutex *mutex)
{
    __real_g_rec_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAPPER(void, g_rec_mutex_unlock, GRecMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_rec_mutex_unlock(mutex);
}

typedef struct {
    GOnce *once;
    GThreadFunc func;
    gpointer data;
} Once;

static gpointer run_once(gpointer data)
{
    const Once *call = data;
    gpointer result = call->func(call->data);
    __tsan_release((void *)&call->once->status); /* which g_once() loads itself */
    return result;
}

WRAPPER(gpointer, g_once_impl, GOnce *once, GThreadFunc func, gpointer data)
{
    gpointer result = __real_g_once_impl(once, run_once, &(Once){once, func, data});
    __tsan_acquire((void *)&once->status);
    return result;
}

/* Only the thread that drops the last reference comes after the others. */
static _Thread_local GDestroyNotify clear_box;

static void clear_last(gpointer box)
{
    __tsan_acquire(box);
    clear_box(box);
}

WRAPPER(void, g_atomic_rc_box_release_full, gpointer box, GDestroyNotify clear)
{
    __tsan_release(box);
    clear_box = clear;
    __real_g_atomic_rc_box_release_full(box, clear_last);
}

/* A callback that runs on another thread. */
typedef struct {
    GCallback func;
    gpointer data;
} Call;

static Call *call_new(GCallback func, gpointer data)
{
    Call *call = g_memdup2(&(Call){func, data}, sizeof *call);
    __tsan_release(call);
    return call;
}

static gboolean run_idle(gpointer data)
{
    const Call *call = data;
    __tsan_acquire(data);
    return ((GSourceFunc)call->func)(call->data);
}

WRAPPER(guint, g_idle_add_full, int priority, GSourceFunc func, gpointer data, GDestroyNotify free)
{
    g_assert(free == NULL);
    return __real_g_idle_add_full(priority, run_idle, call_new(G_CALLBACK(func), data), g_free);
}

static void run_task(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    __tsan_acquire(task);
    GTaskThreadFunc func = g_object_get_data(G_OBJECT(task), "work");
    func(task, source, data, cancellable);
}

WRAPPER(void, g_task_return_boolean, GTask *task, gboolean result)
{
    __tsan_release(task);
    __real_g_task_return_boolean(task, result);
}

WRAPPER(void, g_task_run_in_thread, GTask *task, GTaskThreadFunc func)
{
    g_object_set_data(G_OBJECT(task), "work", func);
    __tsan_release(task);
    __real_g_task_run_in_thread(task, run_task);
}

static void end_task(GObject *source, GAsyncResult *task, gpointer data)
{
    g_autofree Call *call = data;
    __tsan_acquire(task);
    ((GAsyncReadyCallback)call->func)(source, task, call->data);
}

WRAPPER(GTask *, g_task_new, gpointer source, GCancellable *cancellable, GAsyncReadyCallback done,
        gpointer data)
{
    return __real_g_task_new(source, cancellable, end_task, call_new(G_CALLBACK(done), data));
}
