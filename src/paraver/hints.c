/* Paraver keeps the user's workspaces in a Boost XML archive. Its reader wants each element in its
 * place, and a class's attributes where the class first appears; it ignores them elsewhere. */
#include "paraver/link.h"

#include "base/file-set.h"
#include "paraver/event-types.h"
#include "paraver/views.h"
#include "platform/xml.h"

#include <libxml/xmlsave.h>

#define NAME "Headroom"
#define ROOT "boost_serialization"
#define EVENT_TRIGGER 2
#define WORKSPACE_VERSION "2"

#define CLASS(id, version) " class_id=\"" #id "\" tracking_level=\"0\" version=\"" #version "\""
#define NO_ITEMS "<count>0</count><item_version>0</item_version>"

static const char empty_archive[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\" ?>\n<!DOCTYPE " ROOT ">\n"
    "<" ROOT " signature=\"serialization::archive\" version=\"10\">\n"
    "<workspace_manager" CLASS(0, 0) ">\n"
                                     "<workspaces" CLASS(
                                         1, 0) ">" NO_ITEMS "</workspaces>\n"
                                               "<workspacesOrder" CLASS(
                                                   2, 0) ">" NO_ITEMS "</workspacesOrder>\n"
                                                         "</workspace_manager>\n</" ROOT ">\n";

static gboolean make_folder(const char *folder, GError **error)
{
    return g_mkdir_with_parents(folder, 0700) == 0 || hr_fail_errno(error, folder);
}

/* Adds the views' files to the set, and returns the workspace that lists them. */
static char *add_views(HrFileSet *files, const char *folder, GError **error)
{
    g_autoptr(GString) hints = g_string_new(NULL);
    guint count = 0;
    for (const HrParaverView *view = hr_paraver_views(); view->name; view++) {
        g_autoptr(GString) text = hr_paraver_view_text(view, NULL, NULL);
        if (!text)
            continue;
        g_autofree char *path = g_strconcat(folder, "/", view->name, ".cfg", NULL);
        g_autofree char *hint = g_markup_printf_escaped(
            "<item" CLASS(7, 0) "><first>%s</first><second>%s</second></item>\n", path,
            view->title);
        if (!hr_file_set_add(files, path, text, error))
            return NULL;
        g_string_append(hints, hint);
        count++;
    }

    /* The workspace is offered for traces that have this event type. */
    guint32 trigger[] = {EVENT_TRIGGER, HR_EVENT_STRESS};
    g_autofree char *encoded = g_base64_encode((const guchar *)trigger, sizeof trigger);
    return g_strdup_printf(
        "<item" CLASS(
            2,
            0) "><first>" NAME "</first>\n"
               "<second" CLASS(
                   3,
                   2) "><name>" NAME "</name><type>%d</type>\n"
                      "<autoTypes" CLASS(
                          4,
                          0) "><count>1</count><item_version>1</item_version>\n"
                             "<item" CLASS(
                                 5,
                                 1) "><type>%d</type><WorkspaceValue>\n%s\n</WorkspaceValue></item>"
                                    "</autoTypes>\n"
                                    "<hintCFGs" CLASS(
                                        6, 0) "><count>%u</count><item_version>0</item_version>\n"
                                              "%s</hintCFGs></second></item>",
        EVENT_TRIGGER, EVENT_TRIGGER, encoded, count, hints->str);
}

static xmlNode *child(xmlNode *parent, const char *name)
{
    xmlNode *node = xmlFirstElementChild(parent);
    while (node && !hr_xml_is(node, name))
        node = xmlNextElementSibling(node);
    return node;
}

/* An item's name is its key in the list of workspaces, and its text in the list of their order. */
static gboolean is_ours(xmlNode *item)
{
    g_autofree char *name = hr_xml_text(child(item, "first") ? child(item, "first") : item);
    return g_strcmp0(name, NAME) == 0;
}

/* Takes over `item`, which replaces the earlier one or else goes last. */
static void put_item(xmlNode *list, xmlNode *item)
{
    xmlNode *earlier = NULL;
    guint others = 0;
    for (xmlNode *node = xmlFirstElementChild(list); node; node = xmlNextElementSibling(node)) {
        if (hr_xml_is(node, "item") && !earlier && is_ours(node))
            earlier = node;
        else
            others += hr_xml_is(node, "item");
    }
    if (earlier)
        xmlFreeNode(xmlReplaceNode(earlier, item));
    else
        xmlAddChild(list, item);

    g_autofree char *count = g_strdup_printf("%u", others + 1);
    xmlNodeSetContent(child(list, "count"), (const xmlChar *)count);
}

static gboolean edit_archive(xmlDoc *archive, const char *workspace, GError **error)
{
    xmlNode *root = xmlDocGetRootElement(archive), *manager = child(root, "workspace_manager");
    xmlNode *workspaces = child(manager, "workspaces"), *order = child(manager, "workspacesOrder");
    xmlNode *first = child(child(workspaces, "item"), "second");
    g_autofree char *version = first ? hr_xml_get(first, "version") : g_strdup(WORKSPACE_VERSION);
    if (!child(workspaces, "count") || !child(order, "count") ||
        g_strcmp0(version, WORKSPACE_VERSION) != 0)
        return hr_xml_fail(root, error,
                           _("These workspaces are in a form that Headroom does not know, so they "
                             "are left alone. Add the views under Paraver’s Preferences instead."));

    g_autoptr(xmlDoc) part = hr_xml_parse(workspace, NAME, "item", 0, error);
    if (!part)
        return FALSE;
    put_item(workspaces, xmlDocCopyNode(xmlDocGetRootElement(part), archive, TRUE));
    put_item(order, xmlNewDocNode(archive, NULL, (const xmlChar *)"item", (const xmlChar *)NAME));
    return TRUE;
}

static int append_text(void *text, const char *data, int size)
{
    g_string_append_len(text, data, size);
    return size;
}

gboolean hr_paraver_add_hints(GError **error)
{
    g_autofree char *settings = g_build_filename(g_get_home_dir(), ".paraver", NULL);
    g_autofree char *path = g_build_filename(settings, "workspaces.xml", NULL);
    g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "headroom", "views", NULL);
    g_autoptr(xmlDoc) archive = g_file_test(path, G_FILE_TEST_EXISTS)
                                    ? hr_xml_read(path, ROOT, 0, error)
                                    : hr_xml_parse(empty_archive, path, ROOT, 0, error);
    if (!archive || !make_folder(settings, error) || !make_folder(folder, error))
        return FALSE;

    g_autoptr(HrFileSet) views = hr_file_set_new(NULL);
    g_autofree char *workspace = add_views(views, folder, error);
    if (!workspace || !edit_archive(archive, workspace, error) || !hr_file_set_commit(views, error))
        return FALSE;

    /* Boost cannot read <second/>. */
    g_autoptr(GString) text = g_string_new(NULL);
    xmlSaveCtxt *writer = xmlSaveToIO(append_text, NULL, text, "UTF-8", XML_SAVE_NO_EMPTY);
    xmlSaveDoc(writer, archive);
    xmlSaveClose(writer);
    return hr_file_save(path, text->str, text->len, NULL, error);
}
