/* Starts dot under time limits, and parses its JSON output. */
#include "plot/flow/layout.h"

#include "base/common.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* The limit is on processor time, so that a busy machine gets the same picture as an idle one. The
 * second one ends a dot that hangs without working. */
#define MAX_PROCESSOR_SECONDS 3
#define MAX_SECONDS 60

/* Runs in the child, before the exec. All three settings stay in force in dot. */
static void set_limits(gpointer data)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_PROCESSOR_SECONDS, MAX_PROCESSOR_SECONDS});
    alarm(MAX_SECONDS);
}

static char *find_dot(void)
{
    char *own = *HR_RUNTIME_PREFIX ? g_find_program_in_path(HR_RUNTIME_PREFIX "/bin/dot") : NULL;
    return own ? own : g_find_program_in_path("dot");
}

static GSubprocess *start(const char *graph, GError **error)
{
    g_autofree char *dot = find_dot();
    if (!dot) {
        hr_fail(error, HR_ERROR_MISSING,
                _("Drawing the flow graph needs the program “dot”. Install the package “graphviz”, "
                  "or load its module."));
        return NULL;
    }

    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_set_child_setup(launcher, set_limits, NULL, NULL);

    /* A file in memory: writing to a pipe would raise SIGPIPE here if dot ended early. */
    int input = memfd_create("graph", MFD_CLOEXEC);
    g_subprocess_launcher_take_stdin_fd(launcher, input);
    if (input < 0 || pwrite(input, graph, strlen(graph), 0) < 0) {
        hr_fail_errno(error, dot);
        return NULL;
    }
    return g_subprocess_launcher_spawn(launcher, error, dot, "-Tjson0", "-y", NULL);
}

JsonObject *hr_graphviz_run(const char *graph, GCancellable *cancellable, GError **error)
{
    g_autoptr(GSubprocess) dot = start(graph, error);
    g_autofree char *output = NULL, *complaints = NULL;
    if (!dot)
        return NULL;
    if (!g_subprocess_communicate_utf8(dot, NULL, cancellable, &output, &complaints, error)) {
        g_subprocess_force_exit(dot);
        g_subprocess_wait(dot, NULL, NULL);
        return NULL;
    }

    /* The output decides, because dot also exits with 1 after troubles that it got over. */
    g_autoptr(JsonNode) root = json_from_string(output, NULL);
    if (root && JSON_NODE_HOLDS_OBJECT(root))
        return json_node_dup_object(root);
    complaints[strcspn(complaints, "\n")] = '\0';
    hr_fail(error, HR_ERROR_LIMIT, "dot: %s",
            *complaints ? complaints : _("It crashed or ran out of time."));
    return NULL;
}
