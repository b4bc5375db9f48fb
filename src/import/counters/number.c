#include "import/counters/number.h"

const double hr_powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                   1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};

/* The length of a space or apostrophe that stands before a group of three digits, or 0. */
static gsize group_mark(const char *text)
{
    static const char *const marks[] = {" ", "'", "\u00a0", "\u202f", "’"};
    for (guint i = 0; i < G_N_ELEMENTS(marks); i++) {
        const char *group =
            *text == *marks[i] && g_str_has_prefix(text, marks[i]) ? text + strlen(marks[i]) : "";
        if (hr_is_digit(group[0]) && hr_is_digit(group[1]) && hr_is_digit(group[2]) &&
            !hr_is_digit(group[3]))
            return group - text;
    }
    return 0;
}

static double shifted(double value, int places)
{
    return places <= 0 && -places <= HR_PLAIN_DIGITS ? value / hr_powers_of_ten[-places]
                                                     : value * pow(10, places);
}

const char *hr_number_read_any(const char *text, char separator, gboolean whole, double *value)
{
    const guint64 most = G_MAXINT64 / 10 - 1; /* so that one more digit fits */
    const int most_places = 999;              /* past any double */
    gboolean negative = *text == '-';
    text += negative || *text == '+';
    if (!hr_is_digit(text[*text == '.']))
        return NULL;

    guint64 digits = 0;
    int dropped = 0;
    const char *mark = NULL; /* the last point or comma */
    gboolean repeated = FALSE, grouped = FALSE;
    for (gsize length = 0;; text += length) {
        for (; hr_is_digit(*text) && digits <= most; text++)
            digits = 10 * digits + (*text - '0');
        for (; hr_is_digit(*text); text++)
            dropped++;
        if (*text == separator || !*text)
            break;
        if ((*text == '.' || *text == ',') && hr_is_digit(text[1])) {
            repeated = mark && *mark == *text;
            grouped |= mark != NULL;
            mark = text;
            length = 1;
        } else if (!mark && (length = group_mark(text))) {
            grouped = TRUE;
        } else {
            break;
        }
    }

    int decimals = mark && !repeated ? text - mark - 1 : 0, exponent = 0;
    if ((*text | ' ') == 'e' && hr_is_digit(text[1 + (text[1] == '-' || text[1] == '+')])) {
        long written = strtol(text + 1, (char **)&text, 10);
        exponent = CLAMP(written, -most_places, most_places);
    } else if (whole && decimals == 3 && !grouped) {
        decimals = 0;
    }
    *value = shifted(negative ? -(gint64)digits : (gint64)digits, exponent + dropped - decimals);
    return text;
}
