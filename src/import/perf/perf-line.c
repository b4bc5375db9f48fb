/* A sample is as follows, where square brackets mark what may be absent:
 *
 *   [comm] [pid/]tid [[cpu]] time: [period] [event:] address [symbol (mapping)]
 *   source |its|words [weight [more latencies]] [cgroup] [ip [function (module)]] [more fields]
 *
 * Names can hold blanks and the words change between versions, so fields are found from the time
 * and from the bars. */
#include "import/perf/perf-line.h"

#define COLUMN_WIDTH 16  /* of addresses and weights */
#define LONGEST_WEIGHT 5 /* digits; no code lies at so low an address */
#define RECORD_PREFIX "PERF_RECORD_"

/* perf_mem_data_src, from the kernel's perf_event.h. */
#define OP_LOAD 0x2
#define OP_STORE 0x4
#define LEVEL_BITS(source) ((source) >> 5 & 0x3fff)
#define LEVEL_HIT 0x2
#define LEVEL_MISS 0x4
#define LEVEL_L1 0x8
#define LEVEL_FILL_BUFFER 0x10
#define LEVEL_L2 0x20
#define LEVEL_L3 0x40
#define LEVEL_LOCAL_RAM 0x80
#define LEVEL_REMOTE_RAM 0x300
#define LEVEL_REMOTE_CACHE 0xc00
#define SNOOP_BITS(source) ((source) >> 19 & 0x1f)
#define SNOOP_UNKNOWN 0x1
#define SNOOP_HITM 0x10
#define LOCKED(source) ((source) >> 24 & 0x2)
#define TLB_BITS(source) ((source) >> 26 & 0x7f)
#define TLB_HIT 0x2
#define TLB_MISS 0x4
#define TLB_WALKER 0x20
#define LEVEL_NUMBER(source) ((source) >> 33 & 0xf)
#define REMOTE(source) ((source) >> 37 & 1)
#define SNOOP_PEER(source) ((source) >> 38 & 0x2)

enum {
    NUMBER_L1 = 1,
    NUMBER_L2,
    NUMBER_L3,
    NUMBER_L4,
    NUMBER_L2_MISS_BUFFER,
    NUMBER_MEMORY_SIDE_CACHE,
    NUMBER_L0,
    NUMBER_CXL = 9,
    NUMBER_ANY_CACHE = 11,
    NUMBER_FILL_BUFFER,
    NUMBER_RAM,
    NUMBER_PERSISTENT,
};

typedef struct {
    char *start, *end;
    gsize width; /* with the blanks before it */
} Word;

/* The first letter nearly always settles it, which saves a call for each line. */
static inline gboolean starts_with(const char *text, const char *prefix)
{
    return *text == *prefix && g_str_has_prefix(text, prefix);
}

/* The first byte that is a blank, or that is not one. Half a line is padding and long numbers, so
 * it looks at eight bytes at a time. */
static inline char *find_blank(char *at, const char *limit, gboolean blank)
{
    const guint64 ones = 0x0101010101010101;
    for (guint64 bytes; limit - at >= 8; at += 8) {
        memcpy(&bytes, at, sizeof bytes);
        bytes = GUINT64_FROM_LE(bytes) ^ ones * ' ';
        guint64 found = blank ? (bytes - ones) & ~bytes & ones << 7 : bytes;
        if (found)
            return at + __builtin_ctzll(found) / 8;
    }
    while (at < limit && (*at == ' ') != blank)
        at++;
    return at;
}

static inline Word next_word(char *from, const char *limit)
{
    char *start = find_blank(from, limit, FALSE), *end = find_blank(start, limit, TRUE);
    return (Word){start, end, end - from};
}

static inline Word previous_word(char *from, const char *limit)
{
    Word word = {.end = from};
    while (word.end > limit && word.end[-1] == ' ')
        word.end--;
    for (word.start = word.end; word.start > limit && word.start[-1] != ' ';)
        word.start--;
    return word;
}

static inline gboolean read_number(const char *start, const char *end, guint base, guint64 *value)
{
    if (start == end || end - start > (base == 16 ? 16 : 18))
        return FALSE;
    /* Without branches, since digits and letters come in no order. */
    guint64 sum = 0;
    gboolean valid = TRUE;
    for (; start < end; start++) {
        guint c = (guchar)*start;
        valid &= (c - '0' < 10) | (base == 16 && c - 'a' < 6);
        sum = sum * base + (c & 0xf) + (base == 16 ? 9 * (c >> 6) : 0);
    }
    if (valid)
        *value = sum;
    return valid;
}

/* A name such as "add" is hexadecimal too, but does not fill a column. */
static inline gboolean read_column(Word word, guint64 *value)
{
    return (g_ascii_isdigit(*word.start) || word.width >= COLUMN_WIDTH) &&
           read_number(word.start, word.end, 16, value);
}

/* Up to ten digits of seconds and nine decimals, which is what 64 bits of nanoseconds hold. */
static gboolean read_seconds(Word word, guint64 *time)
{
    const char *point = memchr(word.start, '.', word.end - word.start);
    guint64 seconds = 0, part = 0;
    if (!point || point - word.start > 10 || word.end - point > 10 ||
        !read_number(word.start, point, 10, &seconds) ||
        !read_number(point + 1, word.end, 10, &part))
        return FALSE;
    for (gsize digits = word.end - point - 1; digits < 9; digits++)
        part *= 10;
    *time = seconds * 1000000000 + part;
    return TRUE;
}

static gboolean read_thread(Word word, HrPerfLine *line)
{
    const char *slash = memchr(word.start, '/', word.end - word.start);
    guint64 pid = 0, tid = 0;
    if ((slash && !read_number(word.start, slash, 10, &pid)) ||
        !read_number(slash ? slash + 1 : word.start, word.end, 10, &tid))
        return FALSE;
    line->has_pid = slash != NULL;
    line->pid = pid;
    line->tid = tid;
    return TRUE;
}

/* Reads up to the time's colon, and returns what follows; NULL if the line has no such start. */
static char *read_head(char *text, char *end, HrPerfLine *line)
{
    for (char *colon = text; (colon = memchr(colon, ':', end - colon)); colon++) {
        Word time = previous_word(colon, text);
        if (!read_seconds(time, &line->time))
            continue;
        Word thread = previous_word(time.start, text);
        guint64 cpu = 0;
        if (*thread.start == '[') {
            read_number(thread.start + 1, thread.end - 1, 10, &cpu);
            thread = previous_word(thread.start, text);
        }
        line->cpu = cpu;
        if (read_thread(thread, line))
            return colon + 1;
    }
    return NULL;
}

/* Whether a word is no part of the name before it, but a field such as a physical address, a page
 * size, a branch, the registers or the instruction. */
static gboolean is_later_field(Word word)
{
    return g_ascii_isdigit(*word.start) || starts_with(word.start, "ABI:") ||
           starts_with(word.start, "ilen:") || starts_with(word.start, "insn:") ||
           starts_with(word.start, "N/A");
}

/* The bracket that closes "(module)", or NULL. Those within a C++ name have more of it after them.
 */
static char *find_module_end(char *open, const char *end)
{
    int depth = 0;
    for (char *at = open; *open == '(' && at < end; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth == 0)
            return at + 1 == end || g_ascii_isspace(at[1]) ? at : NULL;
    }
    return NULL;
}

/* Cuts "name+0x1f (module) more", of which any part may be missing, into its name and module. */
static const char *cut_name(char *from, char *limit, const char **module)
{
    Word word = next_word(from, limit);
    char *start = word.start, *end = start;
    for (; word.start < limit; end = word.end, word = next_word(end, limit)) {
        char *close = find_module_end(word.start, limit);
        if (close) {
            *close = '\0';
            *module = word.start + 1;
            break;
        }
        /* A template's arguments can be numbers. A name has no two blanks in a row. */
        if (end == start ? is_later_field(word)
                         : end[-1] != ',' && (word.start - end > 1 || is_later_field(word) ||
                                              memchr(word.start, '/', word.end - word.start)))
            break;
    }
    char *plus = memrchr(start, '+', end - start);
    if (plus && end - plus > 3 && plus[1] == '0' && plus[2] == 'x')
        end = plus;
    *end = '\0';
    return start == end || g_str_equal(start, "[unknown]") ? NULL : start;
}

/* The level number and the remote flag are newer than the level bits. A processor may set either
 * or both. */
static HrLevel decode_level(guint64 source)
{
    guint bits = LEVEL_BITS(source), number = LEVEL_NUMBER(source);
    if (bits & LEVEL_REMOTE_RAM || (REMOTE(source) && number == NUMBER_RAM))
        return HR_LEVEL_REMOTE_DRAM;

    /* Arm SPE says that a load went to another socket, but not what it hit there. */
    if (REMOTE(source)) {
        gboolean cache = number == NUMBER_ANY_CACHE || (number >= NUMBER_L1 && number <= NUMBER_L4);
        return bits & LEVEL_HIT && cache ? HR_LEVEL_REMOTE_CACHE : HR_LEVEL_REMOTE;
    }
    if (bits & LEVEL_REMOTE_CACHE) {
        if (bits & LEVEL_HIT && !(bits & (LEVEL_L1 | LEVEL_L3)))
            return HR_LEVEL_REMOTE_CACHE;
        /* IBS up to Zen 3 sets this bit on every L3 hit, which may be in a neighbour's L3. Unlike
         * SPE, it always fills the snoop field. */
        return bits & LEVEL_L3 && SNOOP_BITS(source) ? HR_LEVEL_L3 : HR_LEVEL_REMOTE;
    }

    if (bits & LEVEL_LOCAL_RAM || number == NUMBER_RAM)
        return HR_LEVEL_LOCAL_DRAM;
    if (bits & LEVEL_L3 || number == NUMBER_L3)
        return HR_LEVEL_L3;
    if (bits & LEVEL_L2 || number == NUMBER_L2)
        return HR_LEVEL_L2;
    if (bits & LEVEL_FILL_BUFFER || number == NUMBER_FILL_BUFFER || number == NUMBER_L2_MISS_BUFFER)
        return HR_LEVEL_FILL_BUFFER;
    if (bits & LEVEL_L1 || number == NUMBER_L1 || number == NUMBER_L0)
        return HR_LEVEL_L1;
    return HR_LEVEL_UNCLASSIFIED;
}

/* These have no level of their own here, but lie beyond the L3. */
static gboolean is_other_memory(guint number)
{
    return number == NUMBER_L4 || number == NUMBER_MEMORY_SIDE_CACHE || number == NUMBER_CXL ||
           number == NUMBER_PERSISTENT;
}

static void decode_source(guint64 source, HrPerfLine *line)
{
    HrLevel level = decode_level(source);
    gboolean miss = (LEVEL_BITS(source) & LEVEL_MISS) != 0;
    if (source & (OP_LOAD | OP_STORE))
        line->flags = source & OP_STORE ? HR_ACCESS_STORE : HR_ACCESS_LOAD;
    hr_access_classify(level, miss, line->cycles, &line->level, &line->flags);

    /* IBS and recent Intel processors give the level that a store hit, not the one it missed. */
    if (line->flags & HR_ACCESS_STORE && level != HR_LEVEL_L1 && level != HR_LEVEL_UNCLASSIFIED)
        line->flags |= HR_ACCESS_STORE_MISS;
    if (line->flags & HR_ACCESS_LOAD && is_other_memory(LEVEL_NUMBER(source)))
        line->flags |= HR_ACCESS_LLC_MISS;
    /* SPE has "peer" in the place of HITM. perf also puts it on every load from another socket. */
    if (SNOOP_BITS(source) & SNOOP_HITM || (SNOOP_PEER(source) && level != HR_LEVEL_REMOTE))
        line->flags |= HR_ACCESS_HITM;
    line->flags |= (TLB_BITS(source) & TLB_MISS ? HR_ACCESS_TLB_MISS : 0) |
                   (LOCKED(source) ? HR_ACCESS_LOCKED : 0);

    line->source = source;
    line->has_snoop = SNOOP_BITS(source) & ~SNOOP_UNKNOWN || SNOOP_PEER(source);
    line->from_spe = (TLB_BITS(source) & ~(TLB_HIT | TLB_MISS)) == TLB_WALKER;
}

/* Reads "[period] [event:] address [symbol (mapping)]". */
static gboolean read_address(char *from, char *end, HrPerfLine *line)
{
    Word word = next_word(from, end);
    Word second = next_word(word.end, end);
    guint64 number = 0;
    if (second.start < second.end && read_number(word.start, word.end, 10, &number) &&
        (second.end[-1] == ':' || read_column(second, &number)))
        word = second;
    if (word.start < word.end && word.end[-1] == ':') {
        word.end[-1] = '\0';
        line->event = g_str_hash(word.start);
        word = next_word(word.end, end);
    }
    if (!read_number(word.start, word.end, 16, &line->address))
        return FALSE;
    line->symbol = cut_name(word.end, end, &line->mapping);
    return TRUE;
}

/* Reads all from the first bar on. */
static void read_tail(char *bar, char *end, HrPerfLine *line)
{
    char *lock = strstr(bar, "|LCK");
    guint64 number = 0;
    Word word = next_word(lock ? lock : bar, end);
    while (word.start < end && !read_column(word, &number))
        word = next_word(word.end, end);

    Word first = word, last = word;
    char *name = word.start;
    guint n = 0;
    for (; word.start < end; name = word.end, word = next_word(name, end)) {
        if (*word.start == '/') /* a cgroup */
            continue;
        if (!read_column(word, &number))
            break;
        last = word;
        n++;
    }
    /* The ip has a blank before its column, and a physical address after it has none. */
    if (first.end - first.start <= LONGEST_WEIGHT || n > 2 ||
        (n == 2 && last.width != COLUMN_WIDTH))
        read_number(first.start, first.end, 10, &line->cycles);
    line->function = cut_name(name, end, &(const char *){NULL});
}

static HrPerfLineKind read_sample(char *from, char *end, HrPerfLine *line)
{
    const char *first = next_word(from, end).start;
    if (starts_with(first, RECORD_PREFIX)) {
        line->record = first + strlen(RECORD_PREFIX);
        return HR_PERF_RECORD;
    }
    char *bar = memchr(from, '|', end - from);
    if (!bar)
        return HR_PERF_BARE_SAMPLE;

    /* Older versions put the level's words before the first bar. Those that read as hexadecimal are
     * short, so a word apart from the bar needs more than four digits. */
    guint64 source = 0;
    Word word = previous_word(bar, from);
    gboolean adjacent = bar[-1] == ' ';
    while (!((adjacent || word.end - word.start > 4) &&
             read_number(word.start, word.end, 16, &source))) {
        if (word.start == from)
            return HR_PERF_MALFORMED;
        word = previous_word(word.start, from);
        adjacent = FALSE;
    }
    /* A source of 0 is an SPE record of a branch or the like. */
    if (!read_address(from, word.start, line) || source == 0)
        return HR_PERF_BARE_SAMPLE;
    read_tail(bar, end, line);
    decode_source(source, line);
    return HR_PERF_SAMPLE;
}

/* Reads "file:12", which a remark in brackets or more fields may follow. Anything else is an
 * unknown place. */
static void read_source(char *start, char *end, HrPerfLine *line)
{
    start = next_word(start, end).start;
    guint64 number = 0;
    for (char *colon = start; *start != '?' && (colon = memchr(colon, ':', end - colon)); colon++) {
        if (colon == start || starts_with(previous_word(colon, start).start, "ABI:") ||
            !read_number(colon + 1, next_word(colon, end).end, 10, &number))
            continue;
        *colon = '\0';
        line->file = start;
        line->line = MIN(number, G_MAXUINT);
        return;
    }
}

void hr_perf_line_parse(char *text, gsize size, HrPerfLine *line)
{
    char *end = text + size;
    while (end > text && g_ascii_isspace(end[-1]))
        end--;
    *end = '\0';
    *line = (HrPerfLine){HR_PERF_BLANK};
    /* A bar starts a quoted line of source code. */
    if (text == end || *text == '#' || *text == '|' || starts_with(text, RECORD_PREFIX))
        return;

    char *rest = NULL;
    if (*text == '\t') {
        line->kind = HR_PERF_FRAME;
        line->function = cut_name(next_word(text + 1, end).end, end, &(const char *){NULL});
    } else if ((rest = read_head(text, end, line))) {
        line->kind = read_sample(rest, end, line);
    } else if (starts_with(text, "  ") && text[2] != ' ') {
        line->kind = HR_PERF_SOURCE;
        read_source(text, end, line);
    } else {
        line->kind = *text == ' ' ? HR_PERF_INDENTED : HR_PERF_MALFORMED;
    }
}

void hr_perf_code_parse(char *text, HrPerfLine *line)
{
    char *end = text + strlen(text);
    *line = (HrPerfLine){HR_PERF_SOURCE};
    char *rest = read_head(text, end, line);
    Word first = next_word(rest ? rest : text, end);
    if (!rest) {
        read_source(text, end, line);
    } else if (starts_with(first.start, RECORD_PREFIX)) {
        line->kind = HR_PERF_RECORD;
        line->record = first.start + strlen(RECORD_PREFIX);
    } else {
        line->kind = HR_PERF_BARE_SAMPLE;
        line->function = cut_name(first.end, end, &line->mapping);
    }
}
