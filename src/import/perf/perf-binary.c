/* Reads segments and symbols with libelf, once it is sure that the file is the recorded one. */
#include "import/perf/perf-binary.h"

#include "base/order.h"
#include "model/symbols.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

struct HrPerfBinary {
    Elf *elf;
    GArray *segments;
    GArray *variables; /* by address; read at the first search */
};

static char *read_build_id(Elf *elf)
{
    GString *text = g_string_new(NULL);
    GElf_Phdr header;
    for (int i = 0; gelf_getphdr(elf, i, &header); i++) {
        if (header.p_type != PT_NOTE)
            continue;
        Elf_Data *data = elf_getdata_rawchunk(elf, (gint64)header.p_offset, header.p_filesz,
                                              header.p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR);
        GElf_Nhdr note;
        for (size_t at = 0, name, id; data && (at = gelf_getnote(data, at, &note, &name, &id));) {
            const guchar *bytes = data->d_buf;
            if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
                memcmp(bytes + name, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
                for (guint j = 0; j < note.n_descsz; j++)
                    g_string_append_printf(text, "%02x", bytes[id + j]);
        }
    }
    return g_string_free(text, FALSE);
}

/* A rebuilt file often gets its old inode back, but with a new generation where the file system
 * has them. One that was overwritten in place keeps both, and only its date tells. */
static gboolean is_recorded(const HrPerfIdentity *identity, Elf *elf, int fd)
{
    if (*identity->build_id) {
        /* Older kernels fill a short id up with zeros. */
        g_autofree char *id = read_build_id(elf);
        return *id && g_str_has_prefix(identity->build_id, id);
    }
    struct stat status;
    long generation = 0;
    return fstat(fd, &status) == 0 && (!identity->inode || identity->inode == status.st_ino) &&
           (!identity->generation || ioctl(fd, FS_IOC_GETVERSION, &generation) != 0 ||
            (guint32)generation == identity->generation) &&
           status.st_mtim.tv_sec * G_GINT64_CONSTANT(1000000000) + status.st_mtim.tv_nsec <=
               identity->before;
}

HrPerfBinary *hr_perf_binary_open(const HrPerfIdentity *identity, GError **error)
{
    /* Opening a device or a pipe could block, or set it going. */
    errno = ENOEXEC;
    int fd = g_file_test(identity->path, G_FILE_TEST_IS_REGULAR)
                 ? open(identity->path, O_RDONLY | O_CLOEXEC)
                 : -1;
    if (fd < 0) {
        hr_fail(error, HR_ERROR_INPUT, "%s", g_strerror(errno));
        return NULL;
    }
    elf_version(EV_CURRENT);
    g_autoptr(HrPerfBinary) binary = g_new0(HrPerfBinary, 1);
    binary->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    binary->segments = g_array_new(FALSE, FALSE, sizeof(HrPerfSegment));
    gboolean recorded = elf_kind(binary->elf) == ELF_K_ELF &&
                        elf_cntl(binary->elf, ELF_C_FDREAD) == 0 &&
                        is_recorded(identity, binary->elf, fd);
    close(fd);
    if (!recorded) {
        hr_fail(error, HR_ERROR_INPUT, _("It is not the file that was recorded"));
        return NULL;
    }

    GElf_Phdr header;
    for (int i = 0; gelf_getphdr(binary->elf, i, &header); i++) {
        HrPerfSegment segment = {header.p_vaddr, header.p_memsz, header.p_offset, header.p_filesz,
                                 (header.p_flags & PF_X) != 0};
        if (header.p_type == PT_LOAD)
            g_array_append_val(binary->segments, segment);
    }
    return g_steal_pointer(&binary);
}

void hr_perf_binary_free(HrPerfBinary *binary)
{
    elf_end(binary->elf);
    g_array_unref(binary->segments);
    g_clear_pointer(&binary->variables, g_array_unref);
    g_free(binary);
}

const GArray *hr_perf_binary_segments(const HrPerfBinary *binary)
{
    return binary->segments;
}

static int compare_variables(gconstpointer first, gconstpointer second)
{
    const HrPerfVariable *a = first, *b = second;
    if (a->address != b->address)
        return HR_COMPARE(a->address, b->address);
    return a->size != b->size ? HR_COMPARE(b->size, a->size) : HR_COMPARE(a->rank, b->rank);
}

/* Reads both symbol tables, since a stripped file keeps the dynamic one. */
static GArray *read_variables(Elf *elf)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(HrPerfVariable));
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
            if (GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_size == 0 ||
                symbol.st_shndx == SHN_UNDEF || symbol.st_shndx == SHN_ABS)
                continue;
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            if (name && *name)
                g_array_append_vals(
                    all,
                    &(HrPerfVariable){symbol.st_value, symbol.st_size, name, strspn(name, "_")}, 1);
        }
    }
    g_array_sort(all, compare_variables);

    /* Other names for a variable, or for a part of it, are left out. */
    GArray *variables = g_array_new(FALSE, FALSE, sizeof(HrPerfVariable));
    guint64 end = 0;
    for (guint i = 0; i < all->len; i++) {
        const HrPerfVariable *variable = &g_array_index(all, HrPerfVariable, i);
        if (variable->address + variable->size > end) {
            g_array_append_vals(variables, variable, 1);
            end = variable->address + variable->size;
        }
    }
    return variables;
}

HrPerfVariable *hr_perf_binary_find(HrPerfBinary *binary, guint64 address)
{
    if (!binary->variables)
        binary->variables = read_variables(binary->elf);
    guint32 after = hr_time_find(binary->variables->data, sizeof(HrPerfVariable),
                                 binary->variables->len, address);
    if (after == 0)
        return NULL;
    HrPerfVariable *variable = &g_array_index(binary->variables, HrPerfVariable, after - 1);
    return address - variable->address < variable->size ? variable : NULL;
}

char *hr_perf_variable_name(const HrPerfVariable *variable)
{
    /* A library's version may follow the name. */
    g_autofree char *name = g_strndup(variable->raw_name, strcspn(variable->raw_name, "@"));
    return hr_symbol_readable(name);
}
