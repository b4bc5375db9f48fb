/* Undoes the compilers' mangling of names, and tells the system's code from the program's. */
#include "model/symbols.h"

/* From libstdc++, whose header is for C++ only. */
char *demangle(const char *name, char *buffer, size_t *size, int *status) __asm__("__cxa_demangle");

/* Cuts "(int) const" off a function's name, as Extrae does when it demangles a name itself. */
static void cut_parameters(char *name)
{
    char *at = strrchr(name, ')');
    if (!at || strpbrk(at, ":>}"))
        return;
    for (int depth = 0; at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) {
            *at = '\0';
            return;
        }
    }
}

/* Reads PREFIX module SEPARATOR procedure SUFFIX. Fortran compilers write both in lower case. */
static char *read_fortran(const char *symbol, const char *prefix, const char *separator,
                          const char *suffix)
{
    if (!g_str_has_prefix(symbol, prefix) || !g_str_has_suffix(symbol, suffix))
        return NULL;
    const char *module = symbol + strlen(prefix), *split = strstr(module, separator);
    if (!split || !g_ascii_islower(*module))
        return NULL;
    const char *procedure = split + strlen(separator);
    if (!g_ascii_islower(*procedure))
        return NULL;
    return g_strdup_printf("%.*s::%.*s", (int)(split - module), module,
                           (int)(strlen(procedure) - strlen(suffix)), procedure);
}

static char *unmangle(const char *symbol)
{
    if (g_str_has_prefix(symbol, "_Z")) {
        char *name = demangle(symbol, NULL, NULL, NULL);
        if (name)
            cut_parameters(name);
        return name;
    }
    char *name = read_fortran(symbol, "__", "_MOD_", "");       /* GNU */
    name = name ? name : read_fortran(symbol, "", "_mp_", "_"); /* Intel */
    return name ? name : read_fortran(symbol, "_QM", "P", "");  /* LLVM */
}

char *hr_symbol_readable(const char *symbol)
{
    /* The compiler's copies of a function end in "._omp_fn.0", ".part.1" and the like. */
    gsize length = strcspn(symbol, ". ");
    g_autofree char *stem = g_strndup(symbol, length);
    g_autofree char *name = unmangle(stem);
    return g_strconcat(name ? name : stem, symbol + length, NULL);
}

static gboolean starts_with_any(const char *text, const char *const *starts)
{
    for (; text && *starts; starts++)
        if (**starts == *text && g_str_has_prefix(text, *starts))
            return TRUE;
    return FALSE;
}

static const char *without_folder(const char *path)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? slash + 1 : path;
}

gboolean hr_symbol_is_system(const char *function, const char *file, const char *module)
{
    /* clang-format off */
    static const char *const libraries[] = {
        "libc.so", "libc-2", "libpthread", "ld-linux", "ld-2", "libstdc++", "libgfortran",
        "libgomp", "libomp.", "libiomp", "libmpi.", "libmpi_", "libmpich", "libmpifort",
        "libmpicxx", "libopen-pal", "libopen-rte", "mca_", "libmpitrace", "libompitrace",
        "libomptrace", "libptmpitrace", "libpttrace", "libseqtrace", "libcudampitrace",
        "libcudaompitrace", "libnanosmpitrace", NULL};
    /* These tell even where the library was linked into the program. */
    static const char *const reserved[] = {
        "__libc_", "__GI_", "PMPI_", "MPIR_", "MPID", "Extrae_", "GOMP_", "__kmp", NULL};
    static const char *const files[] = {
        "libc-start.c", "libc_start_call_main.h", "pthread_create.c", "clone.S", "clone3.S",
        "mpi_wrapper.c", "mpi_wrapper_", "mpi_interface.c", NULL};
    /* A program may use these for functions of its own. */
    static const char *const usual[] = {"MPI_", "pmpi_", "ompi_", "start_thread", "__clone", NULL};
    /* clang-format on */

    module = without_folder(module);
    if (starts_with_any(function, reserved) || g_strcmp0(function, "_start") == 0)
        return TRUE;
    if (module)
        return starts_with_any(module, libraries);
    return file ? starts_with_any(without_folder(file), files) : starts_with_any(function, usual);
}
