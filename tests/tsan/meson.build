# What a build with ThreadSanitizer adds.
wrapped = []
foreach name : ['g_mutex_lock', 'g_mutex_trylock', 'g_mutex_unlock', 'g_cond_wait',
                'g_cond_wait_until', 'g_rec_mutex_lock', 'g_rec_mutex_unlock', 'g_once_init_leave',
                'g_once_impl', 'g_atomic_rc_box_release_full', 'g_idle_add_full', 'g_task_new',
                'g_task_run_in_thread', 'g_task_return_boolean',
                'g_hash_table_lookup', 'g_hash_table_contains', 'g_hash_table_add',
                'g_hash_table_remove', 'g_hash_table_insert', 'g_array_append_vals',
                'g_array_set_size', 'g_array_sort', 'g_ptr_array_add',
                'g_ptr_array_sort', 'g_string_append', 'g_free']
  wrapped += '-Wl,--wrap=' + name
endforeach
locks = declare_dependency(sources: files('containers.c', 'locks.c'), link_args: wrapped)
# It sees only some of the locking and unlocking in those libraries, so it looks for races alone.
with_libraries = {
  'TSAN_OPTIONS': 'halt_on_error=1:report_mutex_bugs=0:detect_deadlocks=0:suppressions="@0@"'.format(
    meson.current_source_dir() / 'libraries.supp'),
}
