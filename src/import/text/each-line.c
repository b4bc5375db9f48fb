#include "import/text/each-line.h"

#include "import/text/chunks.h"

typedef struct {
    HrChunks *chunks;
    HrLineFunc func;
    gpointer data;
} Job;

static gboolean work(HrPipeline *pipeline, gpointer data, GError **error)
{
    const Job *job = data;
    g_auto(HrChunk) chunk = {0};
    while (hr_chunks_next(job->chunks, pipeline, &chunk, error)) {
        if (chunk.done)
            return TRUE;
        for (char *line = chunk.text, *end; line < chunk.text + chunk.size; line = end + 1) {
            end = memchr(line, '\n', chunk.text + chunk.size - line);
            end[end > line && end[-1] == '\r' ? -1 : 0] = '\0';
            if (!job->func(line, job->data))
                return TRUE;
        }
    }
    return FALSE;
}

gboolean hr_each_line(const char *path, HrLineFunc func, gpointer data, HrProgress *progress,
                      GError **error)
{
    g_autoptr(HrChunks) chunks = hr_chunks_open(path, 0, progress, error);
    return chunks && hr_pipeline_run(1, work, &(Job){chunks, func, data}, error);
}
