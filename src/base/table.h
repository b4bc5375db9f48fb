/* The one type in which analyses return figures. The terminal, CSV, JSON, the window and both
 * reports all render it. */
#pragma once

#include "base/notices.h"

typedef enum {
    HR_COLUMN_TEXT,
    HR_COLUMN_INTEGER,
    HR_COLUMN_REAL,
} HrColumnType;

typedef enum {
    HR_COLUMN_STRESS = 1 << 0, /* a stress score: drawn on the stress colours */
    HR_COLUMN_DETAIL = 1 << 1, /* for scripts: in CSV and JSON, left out where people read */
    HR_COLUMN_PROSE = 1 << 2,  /* sentences: wrapped, not aligned */
    /* What a row costs. The window draws it as a bar, and folds the rows that cost next to nothing
     * into one, which has the sums of this column and of those that add up. */
    HR_COLUMN_COST = 1 << 3,
    HR_COLUMN_ADDS = 1 << 4,
    HR_COLUMN_EFFECT = 1 << 5, /* says whether the row got better or worse, and is coloured so */
} HrColumnFlags;

/* The strings are static. `title` and `help` are marked with N_() and translated when shown. */
typedef struct {
    const char *name; /* the CSV and JSON key, ending in its unit: "latency_ns" */
    const char *title;
    const char *unit; /* or NULL */
    HrColumnType type;
    int decimals; /* where people read; CSV and JSON keep full precision */
    HrColumnFlags flags;
    const char *help; /* or NULL */
} HrColumn;

/* Unknown values are NULL, HR_NO_INTEGER and NAN. */
typedef union {
    const char *text;
    gint64 integer;
    double real;
} HrCell;

#define HR_NO_INTEGER G_MININT64
#define HR_TEXT(value) ((HrCell){.text = (value)})
#define HR_INTEGER(value) ((HrCell){.integer = (gint64)(value)})
#define HR_REAL(value) ((HrCell){.real = (value)})

/* What a row carries besides its cells. */
typedef struct {
    guint64 key;      /* the analysis's own identity for the row */
    guint depth;      /* in a grouped table, 0 for a top row; children follow their parent */
    const char *file; /* its place in the source, or NULL; from hr_table_intern() */
    guint line;
    gboolean worse;       /* see HR_COLUMN_EFFECT */
    const char **reasons; /* see hr_table_highlight() */
} HrRowInfo;

typedef struct {
    char *title;
    HrColumn *columns;
    guint n_columns;
    gsize n_rows;
    gsize n_drained;    /* rows that came before; see hr_table_drain() */
    gsize n_omitted;    /* rows that would follow; see HrQuery.most_rows */
    HrNotices *notices; /* what a reader of this table must know */

    HrCell *cells;
    gsize capacity;
    GArray *infos;
    GStringChunk *strings;
} HrTable;

HrTable *hr_table_new(const char *title, const HrColumn *columns, guint n_columns);
void hr_table_free(HrTable *table);

/* Appends one cell per column, copying any text, and returns the row's number. */
gsize hr_table_append_cells(HrTable *table, const HrCell *cells, guint n_cells);

#define hr_table_append(table, ...)                                                                \
    hr_table_append_cells(table, (const HrCell[]){__VA_ARGS__},                                    \
                          sizeof((const HrCell[]){__VA_ARGS__}) / sizeof(HrCell))

static inline HrCell hr_table_cell(const HrTable *table, gsize row, guint column)
{
    return table->cells[row * table->n_columns + column];
}

/* The column's number, or -1. */
int hr_table_column(const HrTable *table, const char *name);

gboolean hr_table_is_known(const HrTable *table, gsize row, guint column);

/* A cell by column name: a number of either type (NAN if unknown), or text. */
double hr_table_number(const HrTable *table, gsize row, const char *column);
const char *hr_table_text(const HrTable *table, gsize row, const char *column);

/* A cell, and a column's heading with its unit, as people read them. */
char *hr_table_display(const HrTable *table, gsize row, guint column);
char *hr_column_heading(const HrColumn *column);

/* A copy of `text` that lives as long as the table. */
const char *hr_table_intern(HrTable *table, const char *text);

/* A row's information, all zero until set through the pointer that hr_table_edit_info() returns,
 * which is valid until its next call. */
const HrRowInfo *hr_table_info(const HrTable *table, gsize row);
HrRowInfo *hr_table_edit_info(HrTable *table, gsize row);

/* Marks a cell as past its threshold; hr_table_reason() returns why, or NULL. */
void hr_table_highlight(HrTable *table, gsize row, const char *column, const char *reason);
const char *hr_table_reason(const HrTable *table, gsize row, guint column);

/* Where on the stress colours a cell is drawn, or NAN for a cell without a colour. */
double hr_table_shade(const HrTable *table, gsize row, guint column);

/* Takes a long table's rows in parts, while it is built. */
typedef struct HrDrain {
    void (*take)(struct HrDrain *drain, const HrTable *part);
} HrDrain;

/* For a flat table whose rows are final: once it holds many, they go to `drain`, unless that is
 * NULL. */
void hr_table_drain(HrTable *table, HrDrain *drain);

/* Omits the rows from that number on. */
void hr_table_truncate(HrTable *table, gsize n_rows);

/* Gives a row its place in the source; `file` may be NULL. */
void hr_table_set_source(HrTable *table, gsize row, const char *file, guint line);

/* Orders a flat table by a numeric column, largest first, unknown last, ties as they were. */
void hr_table_sort(HrTable *table, const char *column);

static inline HrCell hr_integer_if(gboolean known, guint64 value)
{
    return HR_INTEGER(known ? (gint64)value : HR_NO_INTEGER);
}

/* Leaves a column out where people read, if `hidden`. */
void hr_table_hide_if(HrTable *table, const char *column, gboolean hidden);

/* Likewise the columns in which nothing is known. */
void hr_table_hide_unknown(HrTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrTable, hr_table_free)
