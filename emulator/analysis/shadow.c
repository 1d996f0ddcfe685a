// A cell for each word of global memory that an examined call has touched, in a hash table of
// pages.
#include <stdlib.h>

#include "emulator/analysis/examiner.h"

#define PAGE_WORDS 1024
// They stand for 32 MiB, and take twelve times that.
#define MAX_PAGES 8192
#define TABLE_SLOTS ((size_t)2 * MAX_PAGES)

struct shadow_page {
    uint64_t number;
    struct cell *cells; // NULL in a free slot
};

struct cell *shadow_cell(struct examiner *examiner, uint64_t address, bool makes)
{
    examiner->pages = examiner->pages ?: memory_new(TABLE_SLOTS, sizeof *examiner->pages);
    uint64_t number = address / 4 / PAGE_WORDS;
    size_t slot = (number * 0x9E3779B97F4A7C15 >> 32) % TABLE_SLOTS;
    while (examiner->pages[slot].cells && examiner->pages[slot].number != number) {
        slot = (slot + 1) % TABLE_SLOTS;
    }
    struct shadow_page *page = &examiner->pages[slot];
    if (!page->cells) {
        if (!makes || examiner->page_count == MAX_PAGES) {
            examiner->found.incomplete |= makes;
            return NULL;
        }
        examiner->page_count++;
        *page = (struct shadow_page){number, memory_new(PAGE_WORDS, sizeof *page->cells)};
    }
    return &page->cells[address / 4 % PAGE_WORDS];
}

void shadow_free(struct examiner *examiner)
{
    for (size_t i = 0; examiner->pages && i < TABLE_SLOTS; i++) {
        free(examiner->pages[i].cells);
    }
    free(examiner->pages);
}
