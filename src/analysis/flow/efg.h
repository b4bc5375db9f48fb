/* The .efg file: every rank's event flow graph, with the labels that replay its calls. The format
 * is described in docs/reference/efg.md. */
#pragma once

#include "analysis/flow/order.h"
#include "analysis/query/query.h"
#include "base/table.h"

#define HR_EFG_MAGIC "headroom-efg"
#define HR_EFG_VERSION 1

/* Of the unpacked text. */
#define HR_EFG_MAX_SIZE ((gsize)256 << 20)

/* Writing. */
typedef struct HrEfgWriter HrEfgWriter;

/* `lines` and `traits` are by signature, and must outlive the writer. A line is
 * what a replay prints; it has no control characters other than tabs. */
HrEfgWriter *hr_efg_writer_new(const char *const *lines, const guint8 *traits);
void hr_efg_writer_free(HrEfgWriter *writer);

/* Ranks come in rising order. */
void hr_efg_writer_add(HrEfgWriter *writer, guint32 rank, const guint32 *signatures,
                       guint32 n_calls);

/* The file's content. Fails past HR_EFG_MAX_SIZE. */
GBytes *hr_efg_writer_finish(HrEfgWriter *writer, GError **error);

/* Reading. */
typedef struct HrEfg HrEfg;

HrEfg *hr_efg_read(const char *path, GError **error);

/* The same from the unpacked text, which needs no terminator. `name` is for messages. */
HrEfg *hr_efg_parse(const char *text, gsize size, const char *name, GError **error);
void hr_efg_free(HrEfg *efg);

/* Returning FALSE ends the replay early, which is no error. */
typedef gboolean (*HrReplayFunc)(const char *line, gpointer data);

/* Hands over the rank's calls in order. */
gboolean hr_efg_replay(const HrEfg *efg, guint32 rank, HrReplayFunc func, gpointer data,
                       GError **error);

/* The selected ranks' selected calls, as such a file. */
GBytes *hr_flow_efg(const HrQuery *query, GError **error);

/* The size of that file beside that of the text which replaying it prints, plain and gzipped. */
HrTable *hr_flow_sizes(const HrQuery *query, GBytes *efg, GError **error);

/* Packing text in memory as gzip does by default. A stream that takes the text, and cannot fail. */
GOutputStream *hr_packer_new(void);

/* Closes the stream and returns what it made. */
GBytes *hr_packer_finish(GOutputStream *gzip);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrEfgWriter, hr_efg_writer_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrEfg, hr_efg_free)
