/* Reading XML safely, with errors that name the file and the line. */
#pragma once

#include "base/common.h"

#include <libxml/tree.h>

#define HR_MAX_XML ((gsize)32 << 20)
#define HR_XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

/* Neither uses the network nor expands entities. The root element must be `root`. With a `version`
 * above 0, the document is one of Headroom's own: it states a version up to that, and has no DTD.
 * `name` is what messages call the text. */
xmlDoc *hr_xml_parse(const char *text, const char *name, const char *root, guint version,
                     GError **error);
xmlDoc *hr_xml_read(const char *path, const char *root, guint version, GError **error);

gboolean hr_xml_is(const xmlNode *node, const char *name);

/* Puts the node's file and line before an error's message, or sets a new error. Both give FALSE. */
gboolean hr_xml_locate(const xmlNode *node, GError **error);
gboolean hr_xml_fail(const xmlNode *node, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Fails for an element that does not belong where it is. */
gboolean hr_xml_unexpected(const xmlNode *node, GError **error);

/* What an element may hold, beside comments. */
typedef enum {
    HR_XML_EMPTY,
    HR_XML_TEXT,
    HR_XML_ELEMENTS, /* the caller checks each of them */
} HrXmlContent;

/* Fails on other content, on an attribute that is not in `known`, and on the lack of one in
 * `required`. Both lists are separated by spaces. */
gboolean hr_xml_check(const xmlNode *node, HrXmlContent content, const char *required,
                      const char *known, GError **error);

/* An attribute, or the element's text, without surrounding space; NULL if absent or empty. */
char *hr_xml_get(const xmlNode *node, const char *attribute);
char *hr_xml_text(const xmlNode *node);

/* An attribute's words; none if it is absent. */
GStrv hr_xml_words(const xmlNode *node, const char *attribute);

/* These leave `*value` alone when the attribute is absent. */
gboolean hr_xml_number(const xmlNode *node, const char *attribute, double min, double max,
                       double *value, GError **error);
gboolean hr_xml_index(const xmlNode *node, const char *attribute, guint count, guint *value,
                      GError **error);
gboolean hr_xml_flag(const xmlNode *node, const char *attribute, gboolean *value, GError **error);

/* Append ` attribute="value"`: nothing for NULL, and the shortest text that keeps a number exact.
 */
void hr_xml_put(GString *out, const char *attribute, const char *value);
void hr_xml_put_number(GString *out, const char *attribute, double value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlParserCtxt, xmlFreeParserCtxt)
