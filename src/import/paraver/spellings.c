/* Taking names out of labels, which Extrae has spelled differently from version to version. */
#include "import/paraver/labels.h"

#include "import/paraver/collectors.h"

char *hr_label_counter_name(const char *label)
{
    gboolean twin = g_str_has_prefix(label, HR_TWIN_PREFIX);
    const char *name = twin ? label + strlen(HR_TWIN_PREFIX) : label;
    gsize length = 0;

    if (*name == '(') {
        length = strcspn(++name, ")");
    } else {
        /* The description starts at the first bracket after a blank. */
        while (name[length] && !(g_ascii_isspace(name[length]) && strchr("[(", name[length + 1])))
            length++;
    }
    return g_strchomp(g_strdup_printf("%s%.*s", twin ? HR_TWIN_PREFIX : "", (int)length, name));
}

/* Splits "short [full]" in place at the bracket that matches the last, and returns "full". */
static char *cut_bracketed(char *label)
{
    gsize length = strlen(g_strchomp(label));
    if (length == 0 || label[length - 1] != ']')
        return NULL;

    int depth = 0;
    for (gsize i = length - 1; i > 0; i--) {
        depth += (label[i] == ']') - (label[i] == '[');
        if (depth == 0 && label[i - 1] != ' ')
            return NULL;
        if (depth == 0) {
            label[i - 1] = label[length - 1] = '\0';
            return label + i + 1;
        }
    }
    return NULL;
}

static char *copy_if_resolved(const char *name)
{
    static const char *const unresolved[] = {"", ".", "??", "Unresolved", "_NOT_Found", NULL};
    return g_strv_contains(unresolved, name) ? NULL : g_strdup(name);
}

char *hr_label_function(const char *label)
{
    if (!label)
        return NULL;

    g_autofree char *copy = g_strdup(label);
    const char *full = cut_bracketed(copy);
    /* GCC's "name [clone .part.0]" is a name of its own. */
    if (full && g_str_has_prefix(full, "clone "))
        return g_strchomp(g_strdup(label));
    return copy_if_resolved(full ? full : copy);
}

/* Reads "12 (file, module)" or "file:12, module"; returns the file, or NULL for other text. */
static char *split_source(char *text, guint *line, const char **module)
{
    char *rest = NULL;
    guint64 number = g_ascii_strtoull(text, &rest, 10);
    gboolean line_first =
        rest != text && g_str_has_prefix(rest, " (") && g_str_has_suffix(rest, ")");
    char *file = line_first ? rest + 2 : text;
    if (line_first)
        file[strlen(file) - 1] = '\0';

    char *comma = g_strrstr(file, ", ");
    if (comma) {
        *comma = '\0';
        *module = comma + 2;
    }
    if (!line_first) {
        char *colon = strrchr(file, ':');
        if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 0, G_MAXUINT, &number, NULL))
            return NULL;
        *colon = '\0';
    }
    *line = MIN(number, G_MAXUINT);
    return file;
}

/* Cuts a source-line label up in place. `module` may be NULL. */
static void read_source(char *label, char **file, guint *line, char **module)
{
    /* The brackets hold the full form or, in the oldest traces, just the module. */
    char *full = cut_bracketed(label);
    const char *holder = full;
    const char *name = full ? split_source(full, line, &holder) : NULL;
    if (name && holder == full)
        holder = NULL;
    if (!name)
        name = split_source(label, line, &holder);
    *file = name ? copy_if_resolved(name) : NULL;
    if (module && holder)
        *module = copy_if_resolved(holder);
}

char *hr_label_source(const char *label, guint *line)
{
    g_autofree char *copy = g_strdup(label ? label : "");
    char *file = NULL;
    *line = 0;
    read_source(copy, &file, line, NULL);
    return file;
}

const HrPlace *hr_labels_place(const HrLabels *labels, HrNames *names, guint32 function_type,
                               guint64 function, guint32 line_type, guint64 line)
{
    guint number = 0;
    g_autofree char *name =
        function ? hr_label_function(hr_labels_value(labels, function_type, function)) : NULL;
    g_autofree char *source = line ? g_strdup(hr_labels_value(labels, line_type, line)) : NULL;
    g_autofree char *file = NULL, *module = NULL;
    if (source)
        read_source(source, &file, &number, &module);
    return hr_names_place_in(names, name, file, number, module);
}
