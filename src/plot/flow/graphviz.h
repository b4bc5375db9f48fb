/* Running Graphviz's dot. It is a process of its own, because on some tangled graphs it crashes or
 * never ends. */
#pragma once

#include <json-glib/json-glib.h>

/* Lays out a graph in the DOT language, and returns it as dot's "json0" format has it, with y
 * growing downwards. Fails with HR_ERROR_MISSING where dot is not installed, and with
 * HR_ERROR_LIMIT where it gives no layout. */
JsonObject *hr_graphviz_run(const char *graph, GCancellable *cancellable, GError **error);
