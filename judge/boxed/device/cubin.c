#include "judge/boxed/device/cubin.h"

#include <elf.h>
#include <string.h>

struct image {
    const char *data;
    size_t bytes;
};

static bool holds(struct image image, uint64_t offset, uint64_t bytes)
{
    return offset <= image.bytes && bytes <= image.bytes - offset;
}

static bool section_at(struct image image, const Elf64_Ehdr *header, size_t index,
                       Elf64_Shdr *section)
{
    if (index >= header->e_shnum ||
        !holds(image, header->e_shoff, header->e_shnum * sizeof *section)) {
        return false;
    }
    memcpy(section, image.data + header->e_shoff + index * sizeof *section, sizeof *section);
    return true;
}

static bool visit_table(struct image image, const Elf64_Shdr *table, const Elf64_Shdr *names,
                        void (*visit)(const struct cubin_symbol *, void *), void *context)
{
    if (!holds(image, table->sh_offset, table->sh_size) ||
        !holds(image, names->sh_offset, names->sh_size) || names->sh_size == 0 ||
        image.data[names->sh_offset + names->sh_size - 1] != '\0') {
        return false;
    }
    for (size_t i = 0; i < table->sh_size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        memcpy(&symbol, image.data + table->sh_offset + i * sizeof symbol, sizeof symbol);
        int type = ELF64_ST_TYPE(symbol.st_info);
        if (symbol.st_name >= names->sh_size) {
            return false;
        }
        // NVIDIA's own symbol types, from STT_LOOS up, are variables too.
        if (symbol.st_shndx != SHN_UNDEF &&
            (type == STT_FUNC || type == STT_OBJECT || type >= STT_LOOS)) {
            visit(&(struct cubin_symbol){image.data + names->sh_offset + symbol.st_name,
                                         type == STT_FUNC, symbol.st_size},
                  context);
        }
    }
    return true;
}

bool cubin_visit_symbols(const void *cubin, size_t bytes,
                         void (*visit)(const struct cubin_symbol *symbol, void *context),
                         void *context)
{
    struct image image = {cubin, bytes};
    Elf64_Ehdr header;
    if (!holds(image, 0, sizeof header) || memcmp(cubin, ELFMAG, SELFMAG) != 0) {
        return false;
    }
    memcpy(&header, cubin, sizeof header);
    Elf64_Shdr section;
    for (size_t i = 0; section_at(image, &header, i, &section); i++) {
        if (section.sh_type == SHT_SYMTAB) {
            Elf64_Shdr names;
            return section_at(image, &header, section.sh_link, &names) &&
                   visit_table(image, &section, &names, visit, context);
        }
    }
    return false;
}
