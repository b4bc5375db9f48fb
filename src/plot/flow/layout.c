#include "plot/flow/layout.h"

#include "plot/draw.h"

#include <errno.h>
#include <gvc.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define NARROWEST_BOX 170.0
#define WIDEST_BOX 340.0
#define LABEL_WIDTH 160.0
#define FRAME_TITLE_WIDTH 230.0
#define MARGIN 6.0
#define MAX_POINTS (1 << 18) /* in all routes together */
#define MAX_SECONDS 3        /* of processor time for one attempt */
#define STRAIGHT "20"        /* the weight of a link that should not bend */
#define POLL_MICROSECONDS 2000

/* A child that uses no processor time for this many polls is stuck on a lock that another thread
 * held at the fork. It is forked again, and given twice as long, a few times. */
#define IDLE_POLLS 250
#define MAX_FORKS 6

/* Graphviz keeps its state in global variables. */
static GMutex graphviz_lock;

typedef struct {
    const HrDiagram *diagram;
    Agraph_t **frames; /* by loop; the first is the whole graph */
    Agnode_t **boxes;
    Agedge_t **links;
} Model;

HrStyle hr_flow_style(const HrStyle *style)
{
    HrStyle copy = *style;
    copy.font_size = HR_FLOW_FONT;
    return copy;
}

static void set(void *object, const char *name, const char *value)
{
    agsafeset(object, (char *)name, (char *)value, "");
}

static void set_inches(void *object, const char *name, double points)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    set(object, name, g_ascii_dtostr(text, sizeof text, points / POINTS_PER_INCH));
}

/* Graphviz is given only sizes, never text: an empty table keeps the room for a label. */
static void reserve_label(const Model *model, void *object, double width, double height)
{
    g_autofree char *table = g_strdup_printf("<TABLE FIXEDSIZE=\"TRUE\" WIDTH=\"%.0f\" "
                                             "HEIGHT=\"%.0f\"><TR><TD></TD></TR></TABLE>",
                                             width, height);
    char *html = agstrdup_html(model->frames[0], table);
    set(object, "label", html);
    agstrfree(model->frames[0], html);
}

static void add_frames(const Model *model)
{
    const HrFolding *folding = model->diagram->folding;
    const HrNest *nest = folding->group->nest;
    for (guint32 loop = 1; loop < nest->loops->len; loop++) {
        if (!folding->open[loop])
            continue;
        g_autofree char *name = g_strdup_printf("cluster%u", loop);
        model->frames[loop] = agsubg(model->frames[hr_nest_loop(nest, loop)->parent], name, TRUE);
        reserve_label(model, model->frames[loop], FRAME_TITLE_WIDTH, HR_FLOW_LINE);
    }
}

static void add_box(const Model *model, guint32 id, const HrStyle *style)
{
    const HrBox *box = hr_folding_box(model->diagram->folding, id);
    const HrCaption *caption = &model->diagram->boxes[id];
    double width = MAX(hr_text_width(style, HR_TEXT_BOLD, caption->title) + 2 * HR_FLOW_BUTTON,
                       hr_text_width(style, HR_TEXT_SMALL, caption->detail)) +
                   2 * HR_FLOW_INSET;
    guint lines = box->kind == HR_BOX_START ? 1 : *caption->detail ? 3 : 2;

    g_autofree char *name = g_strdup_printf("%u", id);
    Agnode_t *node = model->boxes[id] = agnode(model->frames[box->parent], name, TRUE);
    set_inches(node, "width",
               box->kind == HR_BOX_START ? width : CLAMP(width, NARROWEST_BOX, WIDEST_BOX));
    set_inches(node, "height", (lines + 0.5) * HR_FLOW_LINE);
}

/* An iteration should go down the page. So Graphviz gets the link that starts the next one turned
 * round, with its arrow at the other end. */
static void add_link(const Model *model, guint32 id)
{
    const HrFolding *folding = model->diagram->folding;
    const HrLink *link = hr_folding_link(folding, id);
    gboolean back = folding->group->nest->repeats[link->edge] && link->from != link->to;
    Agnode_t *from = model->boxes[link->from], *to = model->boxes[link->to];
    Agedge_t *edge = model->links[id] =
        agedge(model->frames[0], back ? to : from, back ? from : to, NULL, TRUE);
    if (model->diagram->links[id].detail)
        reserve_label(model, edge, LABEL_WIDTH, 2 * HR_FLOW_LINE);
    if (back)
        set(edge, "dir", "back");
    else
        set(edge, "weight", STRAIGHT);
}

/* What follows a loop goes below it, not beside it, even if the loop is left in the middle. Hidden
 * edges from the bottom of the loop see to that. */
static void add_ties(const Model *model)
{
    const HrFolding *folding = model->diagram->folding;
    const HrNest *nest = folding->group->nest;
    g_autofree guint32 *bottom = g_new0(guint32, nest->loops->len);
    for (guint32 i = 0; i < folding->links->len; i++) {
        const HrLink *link = hr_folding_link(folding, i);
        if (nest->repeats[link->edge])
            bottom[nest->edge_loop[link->edge]] = link->from;
    }
    for (guint32 i = 0; i < folding->links->len; i++) {
        const HrLink *link = hr_folding_link(folding, i);
        guint32 loop = hr_folding_box(folding, link->from)->parent, last = link->from;
        for (; loop != nest->edge_loop[link->edge]; loop = hr_nest_loop(nest, loop)->parent)
            last = bottom[loop];
        if (last == link->from || nest->repeats[link->edge])
            continue;
        Agedge_t *tie =
            agedge(model->frames[0], model->boxes[last], model->boxes[link->to], NULL, TRUE);
        set(tie, "style", "invis");
        set(tie, "weight", STRAIGHT);
    }
}

static void build_model(const Model *model)
{
    Agraph_t *graph = model->frames[0] = agopen("flow", Agdirected, NULL);
    agattr(graph, AGNODE, "label", "");
    agattr(graph, AGNODE, "shape", "box");
    agattr(graph, AGNODE, "fixedsize", "true");
    agattr(graph, AGRAPH, "label", "");
    set(graph, "ranksep", "0.32");
    set(graph, "nodesep", "0.35");
    /* Bounds on the iterations that place and order boxes, which a tangle can make very many. */
    set(graph, "nslimit", "4");
    set(graph, "mclimit", "0.5");

    HrStyle plain = hr_style_default(FALSE), style = hr_flow_style(&plain);
    const HrFolding *folding = model->diagram->folding;
    add_frames(model);
    for (guint32 i = 0; i < folding->boxes->len; i++)
        add_box(model, i, &style);
    for (guint32 i = 0; i < folding->links->len; i++)
        add_link(model, i);
    add_ties(model);
}

/* Graphviz's y rises upwards. */
static HrFlowPoint convert(const Model *model, pointf point)
{
    boxf whole = GD_bb(model->frames[0]);
    return (HrFlowPoint){MARGIN + point.x - whole.LL.x, MARGIN + whole.UR.y - point.y};
}

static HrRect around(HrFlowPoint centre, double width, double height)
{
    return (HrRect){centre.x - width / 2, centre.y - height / 2, width, height};
}

/* A layout with room for its arrays, in memory that a child process shares. */
typedef struct {
    HrFlowLayout layout;
    gboolean complete;
    guint n_points;
    HrFlowPoint points[MAX_POINTS];
    HrRect boxes[HR_FLOW_MAX_BOXES];
    HrRoute routes[HR_FLOW_MAX_BOXES + HR_FLOW_MAX_BRANCHES];
    gsize size;
    HrRect frames[];
} Shared;

static gboolean read_route(const Model *model, Agedge_t *edge, Shared *shared, HrRoute *route)
{
    const bezier *curve = ED_spl(edge) && ED_spl(edge)->size > 0 ? ED_spl(edge)->list : NULL;
    if (!curve || curve->size < 1 || shared->n_points + curve->size > MAX_POINTS)
        return FALSE;
    guint n = curve->size;
    *route = (HrRoute){n, shared->points + shared->n_points,
                       convert(model, curve->sflag ? curve->sp : curve->ep)};
    shared->n_points += n;
    for (guint i = 0; i < n; i++)
        route->points[i] = convert(model, curve->list[curve->sflag ? n - 1 - i : i]);
    if (ED_label(edge))
        route->label = around(convert(model, ED_label(edge)->pos), LABEL_WIDTH, 2 * HR_FLOW_LINE);
    return TRUE;
}

static HrRect read_bounds(const Model *model, Agraph_t *graph)
{
    HrFlowPoint low = convert(model, GD_bb(graph).LL), high = convert(model, GD_bb(graph).UR);
    return (HrRect){low.x, high.y, high.x - low.x, low.y - high.y};
}

static gboolean read_layout(const Model *model, Shared *shared)
{
    const HrFolding *folding = model->diagram->folding;
    HrRect whole = read_bounds(model, model->frames[0]);
    shared->layout = (HrFlowLayout){whole.width + 2 * MARGIN, whole.height + 2 * MARGIN,
                                    shared->boxes, shared->frames, shared->routes};
    shared->n_points = 0;

    for (guint i = 0; i < folding->boxes->len; i++) {
        Agnode_t *node = model->boxes[i];
        shared->boxes[i] = around(convert(model, ND_coord(node)), ND_width(node) * POINTS_PER_INCH,
                                  ND_height(node) * POINTS_PER_INCH);
    }
    for (guint32 loop = 1; loop < folding->group->nest->loops->len; loop++) {
        if (model->frames[loop])
            shared->frames[loop] = read_bounds(model, model->frames[loop]);
    }
    for (guint i = 0; i < folding->links->len; i++) {
        if (!read_route(model, model->links[i], shared, &shared->routes[i]))
            return FALSE;
    }
    return TRUE;
}

/* On some tangled graphs Graphviz crashes or never ends, so it works in a child process. That calls
 * nothing of GLib's, whose locks another thread may have held at the fork. */
static pid_t start_layout(const HrDiagram *diagram, gboolean rough, Shared *shared)
{
    g_autofree Agraph_t **frames = g_new0(Agraph_t *, diagram->scope->group->nest->loops->len);
    g_autofree Agnode_t **boxes = g_new0(Agnode_t *, diagram->folding->boxes->len);
    g_autofree Agedge_t **links = g_new0(Agedge_t *, diagram->folding->links->len);
    Model model = {diagram, frames, boxes, links};

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&graphviz_lock);
    build_model(&model);
    if (rough) {
        set(frames[0], "splines", "line");
        set(frames[0], "nslimit", "0.2");
        set(frames[0], "mclimit", "0.01");
    }
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGINT, SIG_DFL);
        signal(SIGTERM, SIG_DFL);
        close(STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_SECONDS, MAX_SECONDS});
        shared->complete =
            gvLayout(gvContext(), frames[0], "dot") == 0 && read_layout(&model, shared);
        _exit(0);
    }
    agclose(frames[0]);
    return child;
}

static gint64 processor_time(pid_t child)
{
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(child, &clock) == 0)
        clock_gettime(clock, &used);
    return (gint64)used.tv_sec * (gint64)HR_SECOND + used.tv_nsec;
}

/* Whether the child ended by itself. */
static gboolean await_layout(pid_t child, guint patience, GCancellable *cancellable)
{
    gint64 used = 0;
    for (guint idle = 0; waitpid(child, NULL, WNOHANG) == 0; g_usleep(POLL_MICROSECONDS)) {
        gint64 before = used;
        used = processor_time(child);
        idle = used > before ? 0 : idle + 1;
        if (idle > patience || g_cancellable_is_cancelled(cancellable)) {
            kill(child, SIGKILL);
            while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
                continue;
            return FALSE;
        }
    }
    return TRUE;
}

/* Whether Graphviz had its chance, so that trying again would give the same. */
static gboolean attempt(const HrDiagram *diagram, gboolean rough, Shared *shared,
                        GCancellable *cancellable)
{
    for (guint i = 0; i < MAX_FORKS; i++) {
        pid_t child = start_layout(diagram, rough, shared);
        if (child > 0 && await_layout(child, IDLE_POLLS << i, cancellable))
            return TRUE;
        if (g_cancellable_is_cancelled(cancellable))
            break;
    }
    return FALSE;
}

static void free_layout(Shared *shared)
{
    if (shared)
        munmap(shared, shared->size);
}

/* What the run keeps of one way of folding. An attempt that is cut short leaves it empty for the
 * next. */
typedef struct {
    _Atomic(Shared *) shared;
    atomic_bool failed;
} Slot;

static gpointer slot_new(HrRun *run, gpointer data)
{
    return g_new0(Slot, 1);
}

static void slot_free(gpointer data)
{
    Slot *slot = data;
    free_layout(slot->shared);
    g_free(slot);
}

static void fill_slot(Slot *slot, const HrDiagram *diagram, GCancellable *cancellable)
{
    gsize size = sizeof(Shared) + diagram->scope->group->nest->loops->len * sizeof(HrRect);
    Shared *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return;
    shared->size = size;

    gboolean settled = attempt(diagram, FALSE, shared, cancellable);
    /* Straight lines and the least effort at untangling are better than no picture. */
    if (settled && !shared->complete)
        settled = attempt(diagram, TRUE, shared, cancellable);
    if (settled && !shared->complete)
        slot->failed = TRUE;

    Shared *none = NULL;
    if (!shared->complete || !atomic_compare_exchange_strong(&slot->shared, &none, shared))
        free_layout(shared);
}

const HrFlowLayout *hr_flow_layout(const HrDiagram *diagram, GError **error)
{
    guint n_boxes = diagram->folding->boxes->len, n_links = diagram->folding->links->len;
    if (n_boxes > HR_FLOW_MAX_BOXES || n_links > n_boxes + HR_FLOW_MAX_BRANCHES) {
        hr_fail(error, HR_ERROR_LIMIT,
                _("Unfolded like this, the graph has %u boxes and %u arrows, which is too many to "
                  "draw. Unfold less of it, or export it as DOT."),
                n_boxes, n_links);
        return NULL;
    }
    const HrQuery *query = diagram->scope->base->query;
    g_autofree char *key = g_strdup_printf("flow-layout %u %s", diagram->scope->group->number,
                                           hr_query_get(query, HR_OPTION_UNFOLD, ""));
    Slot *slot = hr_run_cached(query->run, key, slot_new, NULL, slot_free);
    if (!slot->shared && !slot->failed)
        fill_slot(slot, diagram, query->cancellable);
    if (g_cancellable_set_error_if_cancelled(query->cancellable, error))
        return NULL;

    const Shared *shared = slot->shared;
    if (!shared) {
        hr_fail(error, HR_ERROR_SYSTEM,
                _("Graphviz could not lay out the graph. Unfold less of it; if that does not help, "
                  "check that Graphviz’s “dot” plug-in is installed."));
        return NULL;
    }
    return &shared->layout;
}
