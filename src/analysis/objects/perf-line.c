/* A sample is as follows, where square brackets mark what may be absent:
 *
 *   [comm] [pid/]tid [[cpu]] time: [period] [event:] address [symbol (mapping)]
 *   source |its|words [weight [more latencies]] [ip [function (module)]]
 *
 * Names can hold blanks and the words change between versions, so fields are found from the time
 * and from the bars. */
#include "analysis/objects/perf-line.h"

#define COLUMN_WIDTH 16 /* of addresses and weights */
#define LONGEST_WEIGHT 5

/* perf_mem_data_src, from the kernel's perf_event.h. */
#define OP_LOAD 0x2
#define OP_STORE 0x4
#define LEVEL_BITS(source) ((source) >> 5 & 0x3fff)
#define LEVEL_MISS 0x4
#define SNOOP_BITS(source) ((source) >> 19 & 0x1e)
#define SNOOP_HITM 0x10
#define LOCKED(source) ((source) >> 24 & 0x2)
#define TLB_MISS(source) ((source) >> 26 & 0x4)
#define LEVEL_NUMBER(source) ((source) >> 33 & 0xf)
#define REMOTE(source) ((source) >> 37 & 1)

typedef struct {
    char *start, *end;
    gsize width; /* with the blanks before it */
} Word;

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
        if (*thread.start == '[')
            thread = previous_word(thread.start, text);
        if (read_thread(thread, line))
            return colon + 1;
    }
    return NULL;
}

/* Cuts "name+0x1f (module)", of which any part may be missing, into its name and module. */
static const char *cut_name(char *start, char *end, const char **module)
{
    start = next_word(start, end).start;
    end = previous_word(end, start).end;

    /* A function's own parameters follow its name without a blank. */
    int depth = 0;
    for (char *at = end; end > start && end[-1] == ')' && at-- > start;) {
        depth += (*at == ')') - (*at == '(');
        if (depth > 0)
            continue;
        if (at == start || at[-1] == ' ') {
            end[-1] = '\0';
            *module = at + 1;
            end = previous_word(at, start).end;
        }
        break;
    }
    char *plus = memrchr(start, '+', end - start);
    if (plus && end - plus > 3 && plus[1] == '0' && plus[2] == 'x')
        end = plus;
    *end = '\0';
    return start == end || g_str_equal(start, "[unknown]") ? NULL : start;
}

/* The level number is newer than the level bits, and alone tells of remote memory on Skylake. */
static HrLevel decode_level(guint64 source)
{
    static const struct {
        guint bits, number;
        HrLevel level;
    } levels[] = {
        {0x300, 0x10, HR_LEVEL_REMOTE_DRAM},
        {0xc00, 0x10, HR_LEVEL_REMOTE_CACHE},
        {0x80, 0xd, HR_LEVEL_LOCAL_DRAM},
        {0x40, 3, HR_LEVEL_L3},
        {0x20, 2, HR_LEVEL_L2},
        {0x10, 0xc, HR_LEVEL_FILL_BUFFER},
        {0x8, 1, HR_LEVEL_L1},
    };
    guint number = LEVEL_NUMBER(source);
    if (REMOTE(source) && number == 0xd)
        return HR_LEVEL_REMOTE_DRAM;
    if (REMOTE(source) && (number == 0xb || (number >= 1 && number <= 4)))
        return HR_LEVEL_REMOTE_CACHE;
    for (guint i = 0; i < G_N_ELEMENTS(levels); i++)
        if (LEVEL_BITS(source) & levels[i].bits || number == levels[i].number)
            return levels[i].level;
    return HR_LEVEL_UNCLASSIFIED;
}

static void decode_source(guint64 source, HrPerfLine *line)
{
    HrLevel level = decode_level(source);
    gboolean miss = (LEVEL_BITS(source) & LEVEL_MISS) != 0;
    if (source & (OP_LOAD | OP_STORE))
        line->flags = source & OP_STORE ? HR_ACCESS_STORE : HR_ACCESS_LOAD;
    hr_access_classify(level, miss, line->cycles, &line->level, &line->flags);
    line->flags |= (TLB_MISS(source) ? HR_ACCESS_TLB_MISS : 0) |
                   (LOCKED(source) ? HR_ACCESS_LOCKED : 0) |
                   (SNOOP_BITS(source) & SNOOP_HITM ? HR_ACCESS_HITM : 0);
    line->has_snoop = SNOOP_BITS(source) != 0;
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
    if (word.start < word.end && word.end[-1] == ':')
        word = next_word(word.end, end);
    if (!read_number(word.start, word.end, 16, &line->address))
        return FALSE;
    line->symbol = cut_name(word.end, end, &line->mapping);
    return TRUE;
}

/* Reads "words [weight [more latencies]] [ip [function (module)]]" from the first bar on. */
static void read_tail(char *bar, char *end, HrPerfLine *line)
{
    char *lock = strstr(bar, "|LCK");
    guint64 number = 0;
    Word word = next_word(lock ? lock : bar, end);
    while (word.start < end && !read_column(word, &number))
        word = next_word(word.end, end);

    Word first = word;
    char *name = word.start;
    guint n = 0;
    for (; word.start < end && read_column(word, &number); word = next_word(name, end), n++)
        name = word.end;
    if (n > 1 || (word.start == end && first.end - first.start <= LONGEST_WEIGHT))
        read_number(first.start, first.end, 10, &line->cycles);
    line->function = cut_name(name, end, &(const char *){NULL});
}

static HrPerfLineKind read_sample(char *from, char *end, HrPerfLine *line)
{
    if (g_str_has_prefix(next_word(from, end).start, "PERF_RECORD_"))
        return HR_PERF_BLANK;
    char *bar = memchr(from, '|', end - from);
    if (!bar)
        return HR_PERF_BARE_SAMPLE;

    /* Older versions put the level's words before the first bar. */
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
    if (!read_address(from, word.start, line))
        return HR_PERF_BARE_SAMPLE;
    read_tail(bar, end, line);
    decode_source(source, line);
    return HR_PERF_SAMPLE;
}

/* Reads "file:12", which a remark in brackets may follow. Anything else is an unknown place. */
static void read_source(char *start, char *end, HrPerfLine *line)
{
    start = next_word(start, end).start;
    char *colon = memrchr(start, ':', end - start);
    guint64 number = 0;
    if (!colon || colon == start || *start == '?' ||
        !read_number(colon + 1, next_word(colon, end).end, 10, &number))
        return;
    *colon = '\0';
    line->file = start;
    line->line = MIN(number, G_MAXUINT);
}

void hr_perf_line_parse(char *text, gsize size, HrPerfLine *line)
{
    char *end = text + size;
    while (end > text && g_ascii_isspace(end[-1]))
        end--;
    *end = '\0';
    *line = (HrPerfLine){HR_PERF_BLANK};
    if (text == end || *text == '#')
        return;

    char *rest = NULL;
    if (*text == '\t') {
        line->kind = HR_PERF_FRAME;
        line->function = cut_name(next_word(text + 1, end).end, end, &(const char *){NULL});
    } else if ((rest = read_head(text, end, line))) {
        line->kind = read_sample(rest, end, line);
    } else if (g_str_has_prefix(text, "  ") && text[2] != ' ') {
        line->kind = HR_PERF_SOURCE;
        read_source(text, end, line);
    } else {
        line->kind = HR_PERF_MALFORMED;
    }
}
