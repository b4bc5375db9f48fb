#include "import/counters/sheet.h"

#include "import/counters/number.h"

/* PCM writes some forty columns for each of a thousand CPUs. */
#define MAX_WIDTH 100000

/* The commonest of the usual ones; and how many fields it makes at most. */
static char find_separator(const char *line, guint *n_fields)
{
    char best = ',';
    *n_fields = 1;
    for (const char *candidate = ",;\t|"; *candidate; candidate++) {
        guint n = 1;
        for (const char *at = line; n <= MAX_WIDTH && (at = strchr(at, *candidate)); at++)
            n++;
        best = n > *n_fields ? *candidate : best;
        *n_fields = MAX(*n_fields, n);
    }
    return best;
}

/* Cuts off as many fields as the header has, without their quotes and leading spaces, and returns
 * how many. `rest` is what follows, past any empty fields. */
static guint split(const HrSheet *sheet, char *at, const char **rest)
{
    const char separator = sheet->separator;
    const gboolean whole = sheet->whole;
    const guint most = sheet->width;
    char **fields = sheet->fields;
    double *numbers = sheet->numbers;
    guint n = 0;
    for (gboolean more = TRUE; more && n < most; at += more, n++) {
        while (*at == ' ')
            at++;
        fields[n] = at;
        char *end = (char *)hr_number_read(at, separator, whole, &numbers[n]);
        if (end && (*end == separator || !*end)) {
            at = end;
        } else {
            numbers[n] = NAN;
            char *quote = *at == '"' ? strchr(at + 1, '"') : NULL;
            if (quote) {
                fields[n] = at + 1 + strspn(at + 1, " ");
                *quote = '\0';
                at = quote + 1;
            }
            while (*at && *at != separator)
                at++;
        }
        more = *at != '\0';
        *at = '\0';
    }
    while (*at == separator || *at == ' ' || *at == '"')
        at++;
    *rest = at;
    return n;
}

static GStrv split_header(HrSheet *sheet, char *line, gboolean carry)
{
    guint n = split(sheet, line, &(const char *){NULL});
    GStrv texts = g_new0(char *, sheet->width + 1);
    for (guint i = 0; i < sheet->width; i++) {
        const char *text = i < n ? g_strstrip(sheet->fields[i]) : "";
        gboolean carried = !*text && carry && i > 0 && *texts[i - 1];
        texts[i] = g_strndup(carried ? texts[i - 1] : text, G_MAXUINT8);
        sheet->carried |= carried && *sheet->names[i];
    }
    return texts;
}

gboolean hr_sheet_open(HrSheet *sheet, HrRates *rates,
                       gboolean (*is_header)(const char *line, gpointer data), gpointer data)
{
    g_autoptr(GString) above = g_string_new(NULL);
    char *line;
    while ((line = hr_log_next(rates->log)) && !is_header(line, data))
        if (line[strspn(line, ",;\t|\" ")])
            g_string_assign(above, line);
    if (!line)
        return FALSE;

    sheet->rates = rates;
    sheet->separator = find_separator(line, &sheet->width);
    if (sheet->width > MAX_WIDTH)
        return hr_fail(hr_log_error(rates->log), HR_ERROR_LIMIT,
                       _("%s has more than the limit of %d columns."), rates->log->path, MAX_WIDTH);
    sheet->fields = g_new(char *, sheet->width);
    sheet->numbers = g_new(double, sheet->width);
    sheet->columns = g_new0(HrRateColumn *, sheet->width);
    sheet->used = g_hash_table_new(g_str_hash, g_str_equal);
    sheet->names = split_header(sheet, line, FALSE);
    sheet->scopes = split_header(sheet, above->str, TRUE);
    while (sheet->width > 1 && !*sheet->names[sheet->width - 1])
        sheet->width--;
    return TRUE;
}

void hr_sheet_clear(HrSheet *sheet)
{
    g_strfreev(sheet->names);
    g_strfreev(sheet->scopes);
    g_clear_pointer(&sheet->used, g_hash_table_unref);
    g_free(sheet->columns);
    g_free(sheet->fields);
    g_free(sheet->numbers);
}

int hr_sheet_find(const HrSheet *sheet, const char *name)
{
    for (guint i = 0; i < sheet->width; i++)
        if (g_ascii_strcasecmp(sheet->names[i], name) == 0)
            return i;
    return -1;
}

int hr_sheet_require(const HrSheet *sheet, const char *name)
{
    HrLog *log = sheet->rates->log;
    int place = hr_sheet_find(sheet, name);
    if (place < 0)
        hr_fail(hr_log_error(log), HR_ERROR_INPUT,
                _("%s has no column “%s”. Use the file as the tool wrote it."), log->path, name);
    return place;
}

void hr_sheet_use(HrSheet *sheet, guint place, HrRateColumn column)
{
    g_autofree char *name = column.measure.extent == HR_EXTENT_NODE
                                ? g_strdup(sheet->names[place])
                                : g_strconcat(sheet->scopes[place], " ", sheet->names[place], NULL);
    column.name = name;
    sheet->columns[place] = hr_rates_add_column(sheet->rates, column);
    /* A scope stands over its first column alone, so moving or deleting that one loses it. */
    HrLog *log = sheet->rates->log;
    if (!g_hash_table_add(sheet->used, (char *)sheet->columns[place]->name) && sheet->carried)
        hr_fail(hr_log_error(log), HR_ERROR_INPUT,
                _("%s has two columns “%s”, so its columns were moved or its first row was "
                  "changed. Use the file as the tool wrote it."),
                log->path, sheet->columns[place]->name);
}

double hr_sheet_read(const HrSheet *sheet, guint place, gboolean whole)
{
    double value = NAN;
    const char *end = hr_number_read(sheet->fields[place], '\0', whole, &value);
    while (end && *end == ' ')
        end++;
    return end && !*end ? value : NAN;
}

gboolean hr_sheet_next(HrSheet *sheet)
{
    for (char *line; (line = hr_log_next(sheet->rates->log));) {
        const char *rest;
        guint n = split(sheet, line, &rest), first = 0;
        while (first < n && isnan(hr_sheet_number(sheet, first, sheet->whole)))
            first++;
        if (first < n && n == sheet->width && !*rest)
            return TRUE;
        hr_rates_skip(sheet->rates, first < n && n >= MAX(sheet->width / 2, 2));
    }
    return FALSE;
}

void hr_sheet_put(HrSheet *sheet, double time)
{
    if (!hr_rates_step(sheet->rates, time, 0))
        return;
    for (guint i = 0; i < sheet->width; i++)
        if (sheet->columns[i])
            hr_rates_put(sheet->rates, sheet->columns[i], hr_sheet_number(sheet, i, sheet->whole));
}

gboolean hr_is_numbered(const char *text, const char *prefix, const char *suffix, guint *number)
{
    gsize length = strlen(prefix);
    if (g_ascii_strncasecmp(text, prefix, length) != 0 || !g_ascii_isdigit(text[length]))
        return FALSE;
    char *end;
    guint64 value = g_ascii_strtoull(text + length, &end, 10);
    if (g_ascii_strcasecmp(end, suffix) != 0)
        return FALSE;
    *number = MIN(value, G_MAXUINT);
    return TRUE;
}
