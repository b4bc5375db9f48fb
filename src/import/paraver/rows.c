/* Parses a .row file: the names of a trace's nodes, tasks and threads. */
#include "import/paraver/trace.h"

#include "base/text-file.h"

typedef struct {
    GPtrArray *labels;
    guint64 declared;
    guint filled;
} Block;

/* A blank line is an empty label only where the block would otherwise be short of its SIZE. */
static void finish_block(const Block *block)
{
    if (!block->labels || block->filled < block->declared)
        return;

    gsize n = 0;
    g_autofree char **labels = (char **)g_ptr_array_steal(block->labels, &n);
    for (gsize i = 0; i < n; i++) {
        if (*labels[i])
            g_ptr_array_add(block->labels, labels[i]);
        else
            g_free(labels[i]);
    }
}

/* LEVEL NAME SIZE N */
static gboolean start_block(const char *line, GHashTable *levels, Block *block)
{
    if (g_ascii_strncasecmp(line, "LEVEL", strlen("LEVEL")) != 0)
        return FALSE;
    g_autofree char *upper = g_ascii_strup(line + strlen("LEVEL"), -1);
    char *size = strstr(upper, "SIZE");
    if (!size || !g_ascii_isspace(*upper))
        return FALSE;

    finish_block(block);
    *block = (Block){g_ptr_array_new_with_free_func(g_free),
                     g_ascii_strtoull(size + strlen("SIZE"), NULL, 10), 0};
    *size = '\0';
    g_hash_table_insert(levels, g_strdup(g_strstrip(upper)), block->labels);
    return TRUE;
}

void hr_rows_parse(char *text, GHashTable *levels)
{
    Block block = {0};
    for (char *line; (line = hr_text_next_line(&text));) {
        if (start_block(g_strstrip(line), levels, &block) || !block.labels)
            continue;
        g_ptr_array_add(block.labels, g_utf8_make_valid(line, -1));
        block.filled += *line != '\0';
    }
    finish_block(&block);
}
