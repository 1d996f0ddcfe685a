#include "judge/mutation/fingerprint.h"

#include <elf.h>
#include <sodium.h>

#include "base/text.h"

static void add(crypto_generichash_state *state, const void *data, size_t bytes)
{
    crypto_generichash_update(state, data, bytes);
}

static bool holds(const struct buffer *file, uint64_t offset, uint64_t bytes)
{
    return offset <= file->bytes && bytes <= file->bytes - offset;
}

// Takes the sections that are loaded, which leaves out symbols and line tables.
static bool add_elf(crypto_generichash_state *state, const struct buffer *file)
{
    Elf64_Ehdr header;
    if (!holds(file, 0, sizeof header) || memcmp(file->data, ELFMAG, SELFMAG) != 0) {
        return false;
    }
    memcpy(&header, file->data, sizeof header);
    if (!header.e_shnum || !holds(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr))) {
        return false;
    }
    for (size_t i = 0; i < header.e_shnum; i++) {
        Elf64_Shdr section;
        memcpy(&section, file->data + header.e_shoff + i * sizeof section, sizeof section);
        if (!(section.sh_flags & SHF_ALLOC) || section.sh_type == SHT_NOTE) {
            continue;
        }
        add(state, &section.sh_size, sizeof section.sh_size);
        if (section.sh_type != SHT_NOBITS && holds(file, section.sh_offset, section.sh_size)) {
            add(state, file->data + section.sh_offset, section.sh_size);
        }
    }
    return true;
}

static void add_lines(crypto_generichash_state *state, const struct buffer *file)
{
    const char *end = buffer_text(file) + file->bytes;
    for (const char *line = buffer_text(file), *next; line < end; line = next) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        next = newline ? newline + 1 : end;
        const char *word = line + strspn(line, " \t");
        if (!text_starts_with(word, ".loc\t") && !text_starts_with(word, ".loc ") &&
            !text_starts_with(word, ".file") && *word != '\n') {
            add(state, line, (size_t)(next - line));
        }
    }
}

struct fingerprint fingerprint_of(const struct compilation *compilation)
{
    struct fingerprint fingerprint;
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof fingerprint.hash);
    const struct buffer *files[] = {&compilation->library, &compilation->device_code};
    for (size_t i = 0; i < ARRAY_COUNT(files); i++) {
        if (!add_elf(&state, files[i])) {
            add_lines(&state, files[i]);
        }
    }
    crypto_generichash_final(&state, fingerprint.hash, sizeof fingerprint.hash);
    return fingerprint;
}
