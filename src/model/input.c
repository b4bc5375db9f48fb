/* The part of describing a file that all formats share. */
#include "model/input.h"

#include <glib/gstdio.h>

static void read_stamp(const char *path, guint64 *size, gint64 *modified)
{
    GStatBuf status;
    gboolean exists = g_stat(path, &status) == 0;
    *size = exists && !S_ISDIR(status.st_mode) ? status.st_size : 0;
    *modified = exists ? status.st_mtim.tv_sec * (guint64)HR_SECOND + status.st_mtim.tv_nsec : 0;
}

gpointer hr_input_new(const HrImporter *importer, gsize size, const char *path, gsize suffix_length)
{
    HrInput *input = g_atomic_rc_box_alloc0(size);
    input->importer = importer;
    input->path = hr_absolute_path(path);
    input->stem = g_strndup(input->path, strlen(input->path) - suffix_length);
    input->name = g_filename_display_basename(input->stem);
    input->files = g_strdupv((char *[]){input->path, NULL});
    read_stamp(path, &input->size, &input->modified);
    input->n_nodes = 1;
    input->counters = hr_offer_new(input->name);
    input->notices = hr_notices_new();
    return input;
}

static void input_clear(gpointer data)
{
    HrInput *input = data;
    if (input->importer->clear)
        input->importer->clear(input);
    g_free(input->path);
    g_free(input->stem);
    g_free(input->name);
    g_strfreev(input->files);
    g_free(input->date);
    g_strfreev(input->node_names);
    g_free(input->ranks);
    g_free(input->threads);
    hr_offer_free(input->counters);
    g_clear_pointer(&input->topology, hr_topology_free);
    g_clear_pointer(&input->counters_from, hr_input_unref);
    g_free(input->cut_source);
    g_free(input->processor);
    g_free(input->platform_hint);
    g_ptr_array_unref(input->notices);
}

HrInput *hr_input_ref(HrInput *input)
{
    return g_atomic_rc_box_acquire(input);
}

void hr_input_unref(HrInput *input)
{
    g_atomic_rc_box_release_full(input, input_clear);
}

void hr_input_set_ranks(HrInput *input, GArray *ranks)
{
    g_free(input->ranks);
    input->n_ranks = ranks->len;
    input->ranks = (HrRank *)(gpointer)g_array_free(ranks, FALSE);
    for (HrRank *rank = input->ranks; rank < input->ranks + input->n_ranks; rank++) {
        rank->first_thread = input->n_threads;
        input->n_threads += rank->n_threads;
        input->n_programs = MAX(input->n_programs, rank->program + 1);
    }
    input->threads = g_new(HrThread, input->n_threads);
    for (guint i = 0; i < input->n_ranks; i++) {
        const HrRank *rank = &input->ranks[i];
        for (guint thread = 0; thread < rank->n_threads; thread++)
            input->threads[rank->first_thread + thread] = (HrThread){i, rank->program, rank->node};
    }
    if (input->node_names)
        return;
    input->node_names = g_new0(char *, input->n_nodes + 1);
    for (guint i = 0; i < input->n_nodes; i++)
        input->node_names[i] = g_strdup_printf("node%u", i + 1);
}

void hr_input_set_nodes(HrInput *input, GStrv names)
{
    /* Loops over the ranks start from this pointer, even if there are none. */
    input->ranks = input->ranks ? input->ranks : g_new0(HrRank, 1);
    input->node_names = names;
    input->n_nodes = g_strv_length(names);
}

void hr_input_add_files(HrInput *input, GStrv paths)
{
    guint n = g_strv_length(input->files);
    input->files = g_renew(char *, input->files, n + g_strv_length(paths) + 1);
    for (; *paths; paths++) {
        guint64 size = 0;
        read_stamp(*paths, &size, &(gint64){0});
        input->size += size;
        input->files[n++] = hr_absolute_path(*paths);
    }
    input->files[n] = NULL;
}

gboolean hr_input_check_unchanged(const HrInput *input, GError **error)
{
    guint64 size = 0;
    gint64 modified = 0;
    read_stamp(input->path, &size, &modified);
    return (size == input->size && modified == input->modified) ||
           hr_fail(error, HR_ERROR_INPUT,
                   _("%s changed while it was being read. Open it again once it is complete."),
                   input->path);
}
