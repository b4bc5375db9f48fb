/* Parses options' texts, from a command line or one at a time, and keeps their values. */
#include "base/options.h"

#include "base/units.h"

/* A declaration with a value. It never changes, so copies of the options share it. */
typedef struct {
    const HrOption *option;
    gboolean given;
    GStrv texts; /* NULL without a value */
    double number;
    gpointer parsed;
} Setting;

struct HrOptions {
    GPtrArray *settings;
};

static void setting_clear(gpointer data)
{
    Setting *setting = data;
    g_strfreev(setting->texts);
    if (setting->parsed)
        setting->option->free(setting->parsed);
}

static void setting_unref(gpointer setting)
{
    g_atomic_rc_box_release_full(setting, setting_clear);
}

static gboolean parse_choice(const HrOption *option, const char *text, double *number,
                             GError **error)
{
    g_auto(GStrv) choices = g_strsplit(option->argument, "|", -1);
    for (guint i = 0; choices[i]; i++) {
        *number = i;
        if (g_ascii_strcasecmp(text, choices[i]) == 0)
            return TRUE;
    }
    g_autofree char *list = g_strjoinv(", ", choices);
    return hr_fail(error, HR_ERROR_USAGE, _("--%s takes one of %s, not “%s”."), option->name, list,
                   text);
}

static gboolean parse_text(Setting *setting, const char *text, GError **error)
{
    const HrOption *option = setting->option;
    if (option->parse)
        return (setting->parsed = option->parse(text, error)) != NULL;
    if (option->type == HR_OPTION_TEXT)
        return TRUE;
    if (option->type == HR_OPTION_CHOICE)
        return parse_choice(option, text, &setting->number, error);
    if (option->type == HR_OPTION_TIME || option->type == HR_OPTION_SIZE) {
        guint64 amount = 0;
        if (!(option->type == HR_OPTION_TIME ? hr_parse_time : hr_parse_size)(text, &amount, error))
            return FALSE;
        return (setting->number = amount) >= option->min ||
               hr_fail(error, HR_ERROR_USAGE, _("--%s must be above zero."), option->name);
    }
    char *end = NULL;
    double number = setting->number = g_ascii_strtod(text, &end);
    gboolean whole = option->type == HR_OPTION_COUNT;
    if (end > text && !*end && number >= option->min && number <= option->max &&
        (!whole || number == floor(number)))
        return TRUE;
    return hr_fail(error, HR_ERROR_USAGE,
                   whole ? _("--%s takes a whole number from %.15g to %.15g, not “%s”.")
                         : _("--%s takes a number from %.15g to %.15g, not “%s”."),
                   option->name, option->min, option->max, text);
}

/* Without texts, it has the default. */
static Setting *setting_new(const HrOption *option, const char *const *texts, GError **error)
{
    const char *fallback[] = {option->fallback, NULL};
    Setting *setting = g_atomic_rc_box_new(Setting);
    *setting = (Setting){option, texts != NULL,
                         g_strdupv((GStrv)(texts || !*fallback ? texts : fallback))};
    if (!setting->texts ||
        parse_text(setting, setting->texts[g_strv_length(setting->texts) - 1], error))
        return setting;
    setting_unref(setting);
    return NULL;
}

static Setting **find(const HrOptions *options, const char *name)
{
    for (guint i = 0; options && i < options->settings->len; i++) {
        Setting **slot = (Setting **)&options->settings->pdata[i];
        if (g_str_equal((*slot)->option->name, name))
            return slot;
    }
    return NULL;
}

static const Setting *get(const HrOptions *options, const char *name)
{
    static const Setting unset;
    Setting **slot = find(options, name);
    return slot ? *slot : &unset;
}

HrOptions *hr_options_new(void)
{
    return g_memdup2(&(HrOptions){g_ptr_array_new_with_free_func(setting_unref)},
                     sizeof(HrOptions));
}

HrOptions *hr_options_copy(const HrOptions *options)
{
    HrOptions *copy = hr_options_new();
    for (guint i = 0; options && i < options->settings->len; i++)
        g_ptr_array_add(copy->settings, g_atomic_rc_box_acquire(options->settings->pdata[i]));
    return copy;
}

HrOptions *hr_options_shared(const HrOptions *options)
{
    HrOptions *copy = hr_options_copy(options);
    const HrOption *option;
    for (guint i = 0; (option = hr_options_nth(copy, i)); i++)
        if (option->of_run)
            hr_options_set(copy, option->name, NULL, NULL);
    return copy;
}

void hr_options_free(HrOptions *options)
{
    g_ptr_array_unref(options->settings);
    g_free(options);
}

void hr_options_declare(HrOptions *options, const HrOption *list)
{
    for (; list && list->name; list++)
        if (!find(options, list->name))
            g_ptr_array_add(options->settings, setting_new(list, NULL, NULL));
}

const HrOption *hr_options_nth(const HrOptions *options, guint index)
{
    return index < options->settings->len ? ((Setting *)options->settings->pdata[index])->option
                                          : NULL;
}

const HrOption *hr_options_find(const HrOptions *options, const char *name)
{
    return get(options, name)->option;
}

gboolean hr_options_set_all(HrOptions *options, const char *name, const char *const *texts,
                            GError **error)
{
    Setting **slot = find(options, name);
    if (!slot)
        return !texts || hr_fail(error, HR_ERROR_USAGE, _("There is no option “%s”."), name);
    Setting *setting = setting_new((*slot)->option, texts, error);
    if (setting) {
        setting_unref(*slot);
        *slot = setting;
    }
    return setting != NULL;
}

gboolean hr_options_set(HrOptions *options, const char *name, const char *text, GError **error)
{
    return hr_options_set_all(options, name, text ? (const char *[]){text, NULL} : NULL, error);
}

void hr_options_take(HrOptions *options, const HrOptions *from, const char *name)
{
    Setting **slot = find(options, name), **source = find(from, name);
    if (slot && source && *slot != *source) {
        setting_unref(*slot);
        *slot = g_atomic_rc_box_acquire(*source);
    }
}

GStrv hr_options_parse(HrOptions *options, GStrv argv, const char *usage, const char *summary,
                       GError **error)
{
    guint n = options->settings->len, n_entries = 0;
    g_autofree gboolean *switches = g_new0(gboolean, n);
    g_autofree GStrv *texts = g_new0(GStrv, n);
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, n + 2);
    /* Values are taken as file names, which no locale can refuse. */
    for (guint i = 0; i < n; i++) {
        const HrOption *option = hr_options_nth(options, i);
        if (option->help)
            entries[n_entries++] =
                (GOptionEntry){option->name,
                               option->letter,
                               G_OPTION_FLAG_NONE,
                               option->argument ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
                               option->argument ? (gpointer)&texts[i] : &switches[i],
                               option->help,
                               option->argument};
    }
    g_auto(GStrv) rest = NULL;
    entries[n_entries] =
        (GOptionEntry){G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &rest};
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);

    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) cause = NULL;
    gboolean valid = g_option_context_parse_strv(context, &words, &cause) ||
                     hr_fail(error, HR_ERROR_USAGE, "%s", cause->message);
    for (guint i = 0; i < n; i++) {
        g_auto(GStrv) given = switches[i] ? g_strdupv((char *[]){"true", NULL}) : texts[i];
        if (valid && given)
            valid = hr_options_set_all(options, hr_options_nth(options, i)->name,
                                       (const char *const *)given, error);
    }
    return !valid ? NULL : rest ? g_steal_pointer(&rest) : g_new0(char *, 1);
}

gboolean hr_options_given(const HrOptions *options, const char *name)
{
    return get(options, name)->given;
}

const char *const *hr_options_texts(const HrOptions *options, const char *name)
{
    return (const char *const *)get(options, name)->texts;
}

const char *hr_options_text(const HrOptions *options, const char *name)
{
    GStrv texts = get(options, name)->texts;
    return texts ? texts[g_strv_length(texts) - 1] : NULL;
}

double hr_options_number(const HrOptions *options, const char *name, double otherwise)
{
    const Setting *setting = get(options, name);
    return setting->texts ? setting->number : otherwise;
}

gconstpointer hr_options_value(const HrOptions *options, const char *name)
{
    return get(options, name)->parsed;
}
