/* Precompiled with -Dprecompile=true: half of the time to compile a file is spent in it. */
#include <gio/gio.h>
