/* ThreadSanitizer cannot see into GLib. The linker sends our calls of the functions that
 * meson.build lists through wrappers, which tell it what they do. */
#pragma once

#include <gio/gio.h>
#include <sanitizer/tsan_interface.h>

#define WRAPPER(Type, name, ...)                                                                   \
    Type __real_##name(__VA_ARGS__);                                                               \
    Type __wrap_##name(__VA_ARGS__);                                                               \
    Type __wrap_##name(__VA_ARGS__)
