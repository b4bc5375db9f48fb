/* Wraps libxml2 in checked readers and writers of elements and attributes. */
#include "platform/xml.h"

#include "base/text-file.h"
#include "platform/fields.h"

#include <libxml/parser.h>

#define SPACE " \t\r\n"

static gboolean check_root(xmlDoc *doc, const char *expected, guint version, GError **error)
{
    const xmlNode *root = xmlDocGetRootElement(doc);
    if (!hr_xml_is(root, expected))
        return hr_xml_fail(root, error,
                           _("This is the wrong kind of file: it starts with <%s>, "
                             "not <%s>."),
                           (const char *)root->name, expected);
    if (version == 0)
        return TRUE;
    if (doc->intSubset)
        return hr_xml_fail(root, error, _("This kind of file takes no DOCTYPE. Remove it."));

    double found = 0;
    if (!hr_xml_number(root, "version", 1, G_MAXUINT, &found, error))
        return FALSE;
    if (found == 0)
        return hr_xml_fail(root, error, _("<%s> needs version=\"%u\"."), expected, version);
    if (found > version)
        return hr_xml_fail(root, error,
                           _("This file has version %g, and this Headroom reads up to version %u. "
                             "Update Headroom."),
                           found, version);
    return TRUE;
}

/* Later errors mostly follow from the first, so only that one is kept. */
static void keep_first_error(void *data, xmlError *problem)
{
    xmlError *first = ((xmlParserCtxt *)data)->_private;
    if (problem->level == XML_ERR_FATAL && first->code == XML_ERR_OK)
        xmlCopyError(problem, first);
}

xmlDoc *hr_xml_parse(const char *text, const char *name, const char *root, guint version,
                     GError **error)
{
    xmlInitParser();
    xmlError first = {0};
    g_autoptr(xmlParserCtxt) parser = xmlNewParserCtxt();
    parser->_private = &first;
    parser->sax->serror = (xmlStructuredErrorFunc)keep_first_error;
    g_autoptr(xmlDoc) doc = xmlCtxtReadDoc(parser, (const xmlChar *)text, NULL, NULL,
                                           XML_PARSE_NONET | XML_PARSE_BIG_LINES);
    if (!doc)
        hr_fail(error, HR_ERROR_INPUT, _("%s:%d: This is not well-formed XML: %s"), name,
                MAX(first.line, 1), first.message ? g_strchomp(first.message) : _("it is empty"));
    xmlResetError(&first);
    if (!doc)
        return NULL;

    doc->URL = xmlCharStrdup(name);
    return check_root(doc, root, version, error) ? g_steal_pointer(&doc) : NULL;
}

xmlDoc *hr_xml_read(const char *path, const char *root, guint version, GError **error)
{
    g_autofree char *text = hr_text_file_read(path, HR_MAX_XML, error);
    return text ? hr_xml_parse(text, path, root, version, error) : NULL;
}

gboolean hr_xml_is(const xmlNode *node, const char *name)
{
    return g_ascii_strcasecmp((const char *)node->name, name) == 0;
}

gboolean hr_xml_locate(const xmlNode *node, GError **error)
{
    g_autofree char *name = g_utf8_make_valid((const char *)node->doc->URL, -1);
    g_prefix_error(error, "%s:%ld: ", name, xmlGetLineNo(node));
    return FALSE;
}

gboolean hr_xml_fail(const xmlNode *node, GError **error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);

    hr_fail(error, HR_ERROR_INPUT, "%s", message);
    return hr_xml_locate(node, error);
}

gboolean hr_xml_unexpected(const xmlNode *node, GError **error)
{
    return hr_xml_fail(node, error, _("<%s> does not belong in <%s>."), (const char *)node->name,
                       (const char *)node->parent->name);
}

gboolean hr_xml_check(const xmlNode *node, HrXmlContent content, const char *required,
                      const char *known, GError **error)
{
    const xmlNode *child = xmlFirstElementChild((xmlNode *)node);
    if (child && content != HR_XML_ELEMENTS)
        return hr_xml_unexpected(child, error);
    g_autofree char *text = content == HR_XML_TEXT ? NULL : hr_xml_text(node);
    if (text)
        return hr_xml_fail(node, error, _("The text “%.60s” does not belong in <%s>."), text,
                           (const char *)node->name);

    g_autofree char *list = g_strstrip(g_strconcat(required, " ", known, NULL));
    g_auto(GStrv) allowed = hr_split_words(list, " ");
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (!attribute->ns &&
            !g_strv_contains((const char *const *)allowed, (const char *)attribute->name))
            return hr_xml_fail(node, error, _("<%s> has no attribute “%s”. It takes: %s."),
                               (const char *)node->name, (const char *)attribute->name, list);

    g_auto(GStrv) needed = hr_split_words(required, " ");
    for (GStrv name = needed; *name; name++) {
        g_autofree char *value = hr_xml_get(node, *name);
        if (!value)
            return hr_xml_fail(node, error, _("<%s> needs the attribute “%s”."),
                               (const char *)node->name, *name);
    }
    return TRUE;
}

/* Joins the text among `first` and its siblings, passing over entity references. */
static char *join_text(const xmlNode *first)
{
    GString *text = g_string_new(NULL);
    for (const xmlNode *part = first; part; part = part->next)
        if ((part->type == XML_TEXT_NODE || part->type == XML_CDATA_SECTION_NODE) && part->content)
            g_string_append(text, (const char *)part->content);
    return g_string_free(text, *g_strstrip(text->str) == '\0');
}

char *hr_xml_get(const xmlNode *node, const char *attribute)
{
    for (const xmlAttr *each = node->properties; each; each = each->next)
        if (strcmp((const char *)each->name, attribute) == 0)
            return join_text(each->children);
    return NULL;
}

char *hr_xml_text(const xmlNode *node)
{
    return join_text(node->children);
}

GStrv hr_xml_words(const xmlNode *node, const char *attribute)
{
    g_autofree char *text = hr_xml_get(node, attribute);
    return hr_split_words(text ? text : "", SPACE);
}

gboolean hr_xml_number(const xmlNode *node, const char *attribute, double min, double max,
                       double *value, GError **error)
{
    g_autofree char *text = hr_xml_get(node, attribute);
    if (text && !(hr_parse_number(text, value) && *value >= min && *value <= max))
        return hr_xml_fail(node, error, _("%s=\"%s\" must be a number from %.10g to %.10g."),
                           attribute, text, min, max);
    return TRUE;
}

gboolean hr_xml_index(const xmlNode *node, const char *attribute, guint count, guint *value,
                      GError **error)
{
    double number = *value;
    if (!hr_xml_number(node, attribute, 0, count - 1, &number, error))
        return FALSE;
    if (number != floor(number))
        return hr_xml_fail(node, error, _("%s=\"%g\" must be a whole number."), attribute, number);
    *value = (guint)number;
    return TRUE;
}

gboolean hr_xml_flag(const xmlNode *node, const char *attribute, gboolean *value, GError **error)
{
    static const char *const words[] = {"no", "yes", "false", "true", "0", "1"};
    g_autofree char *text = hr_xml_get(node, attribute);
    if (!text)
        return TRUE;
    for (guint i = 0; i < G_N_ELEMENTS(words); i++) {
        if (g_ascii_strcasecmp(text, words[i]) == 0) {
            *value = i % 2;
            return TRUE;
        }
    }
    return hr_xml_fail(node, error, _("%s=\"%s\" must be “yes” or “no”."), attribute, text);
}

void hr_xml_put(GString *out, const char *attribute, const char *value)
{
    if (!value)
        return;
    g_autofree char *escaped = g_markup_escape_text(value, -1);
    g_string_append_printf(out, " %s=\"%s\"", attribute, escaped);
}

void hr_xml_put_number(GString *out, const char *attribute, double value)
{
    g_string_append_printf(out, " %s=\"", attribute);
    hr_append_number(out, value);
    g_string_append_c(out, '"');
}
