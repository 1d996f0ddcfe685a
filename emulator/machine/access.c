// Turns a device address into the host's, or into a fault that says where it was.
#include <inttypes.h>
#include <stdio.h>

#include "emulator/analysis/examiner.h"

// An address this close to a buffer is described by its distance from it.
#define NEAR_BYTES (16 * GIB)
#define NULL_PAGE_BYTES MIB

struct nearest {
    const struct emulator_region *region;
    uint64_t distance; // 0 inside it
    bool constant;
};

static void consider(struct nearest *nearest, const struct emulator_region *regions, size_t count,
                     const bool *constant, uint64_t address)
{
    size_t after = 0;
    for (size_t end = count; after < end;) {
        size_t middle = (after + end) / 2;
        if (regions[middle].address <= address) {
            after = middle + 1;
        } else {
            end = middle;
        }
    }
    for (size_t i = after ? after - 1 : 0; i <= after && i < count; i++) {
        uint64_t inside = address - regions[i].address;
        uint64_t distance = i == after                  ? -inside
                            : inside < regions[i].bytes ? 0
                                                        : inside - regions[i].bytes + 1;
        if (distance < nearest->distance) {
            *nearest = (struct nearest){&regions[i], distance, constant && constant[i]};
        }
    }
}

static struct nearest nearest_region(const struct grid *grid, uint64_t address)
{
    const struct emulator_module *module = grid->module;
    struct nearest nearest = {.distance = NEAR_BYTES};
    consider(&nearest, module->regions.items, module->regions.count,
             module->region_is_constant.items, address);
    consider(&nearest, grid->launch->regions, grid->launch->region_count, NULL, address);
    consider(&nearest, &grid->workspace, grid->workspace.bytes != 0, NULL, address);
    return nearest;
}

static enum space space_of_generic(uint64_t address)
{
    // Rounded, so that an address just below a window is still described as one of its space.
    uint64_t window = (address + NEAR_BYTES) >> WINDOW_SHIFT;
    return window >= SPACE_SHARED && window <= SPACE_PARAM ? (enum space)window : SPACE_GLOBAL;
}

// All of a space that is not global.
static struct span span_of_space(const struct warp *warp, enum space space)
{
    const struct grid *grid = warp->grid;
    if (space == SPACE_SHARED) {
        return (struct span){grid->shared_start, grid->shared_end - grid->shared_start,
                             warp->block->shared + grid->shared_start, 0};
    }
    if (space == SPACE_LOCAL) {
        return (struct span){0, grid->program->local_bytes, warp->local, grid->local_stride};
    }
    return (struct span){0, grid->launch->kernel->parameter_bytes, (char *)grid->launch->parameters,
                         0};
}

struct span span_find(const struct warp *warp, enum space space, uint64_t address, bool writes)
{
    enum space real = space == SPACE_GENERIC ? space_of_generic(address) : space;
    if (real >= SPACE_SHARED) {
        struct span span = span_of_space(warp, real);
        span.start += space == SPACE_GENERIC ? WINDOW_OF(real) : 0;
        return real == SPACE_PARAM && writes ? (struct span){0} : span;
    }
    struct nearest nearest = nearest_region(warp->grid, address);
    if (!nearest.region || nearest.distance || (writes && nearest.constant)) {
        return (struct span){0};
    }
    return (struct span){nearest.region->address, nearest.region->bytes,
                         (char *)nearest.region->address, 0};
}

struct access {
    uint64_t address;
    size_t bytes;
    bool writes;
    const struct instruction *in;
    char place[192];
    char text[320];
};

// Where the type is not known, an element is what the instruction takes for one.
void region_describe_element(const struct emulator_region *region, uint64_t address, size_t bytes,
                             const struct instruction *in, char *text, size_t capacity)
{
    int64_t guess = in->access && in->bytes ? in->bytes : 4;
    int64_t unit = region->element_bytes ?: (int64_t)region->bytes % guess ? 1 : guess;
    int64_t count = (int64_t)region->bytes / unit;
    int64_t offset = (int64_t)(address - region->address);
    int64_t index = offset < 0 ? -((unit - 1 - offset) / unit) : offset / unit;
    bool outside = offset < 0 || offset + bytes > region->bytes;
    index = outside && index >= 0 ? MOST(index, count) : index;
    char extent[128] = "";
    const char *plural = count == 1 ? "" : "s";
    if (outside && region->element_bytes) {
        snprintf(extent, sizeof extent, ", but %s has %" PRId64 " element%s", region->name, count,
                 plural);
    } else if (outside) {
        snprintf(extent, sizeof extent, ", which has %" PRId64 " element%s of %" PRId64 " byte%s",
                 count, plural, unit, unit == 1 ? "" : "s");
    }
    if (region->element_bytes) {
        snprintf(text, capacity, "%s[%" PRId64 "]%s", region->name, index, extent);
    } else {
        snprintf(text, capacity, "element %" PRId64 " of %s%s", index, region->name, extent);
    }
}

const struct emulator_region *region_holding(const struct grid *grid, uint64_t address)
{
    struct nearest nearest = nearest_region(grid, address);
    return nearest.distance ? NULL : nearest.region;
}

static void describe_miss(struct access *access, const struct emulator_region *region)
{
    region_describe_element(region, access->address, access->bytes, access->in, access->place,
                            sizeof access->place);
    snprintf(access->text, sizeof access->text, "%s %s", access->writes ? "wrote" : "read",
             access->place);
}

static void describe_other(struct access *access, const char *what)
{
    snprintf(access->text, sizeof access->text, "%s %zu bytes at address 0x%" PRIx64 ", %s",
             access->writes ? "wrote" : "read", access->bytes, access->address, what);
}

static void describe_outside_space(struct access *access, const struct warp *warp, enum space space)
{
    if (space == SPACE_PARAM && access->writes) {
        describe_other(access, "in the kernel's parameters, which are read-only");
        return;
    }
    struct span span = span_of_space(warp, space);
    // A shared address has 32 bits, in which one before the start is very large.
    access->address = (uint64_t)(int32_t)access->address;
    describe_miss(access, &(struct emulator_region){
                              span.start, span.bytes,
                              .name = space == SPACE_SHARED  ? "the block's shared memory"
                                      : space == SPACE_LOCAL ? "the thread's local memory"
                                                             : "the kernel's parameters"});
}

// Returns whether the access is a read within a margin.
static bool describe_outside_regions(struct access *access, const struct grid *grid)
{
    struct nearest nearest = nearest_region(grid, access->address);
    const struct emulator_region *region = nearest.region;
    if (access->address < NULL_PAGE_BYTES || !region) {
        describe_other(access, access->address < NULL_PAGE_BYTES
                                   ? "through a null pointer"
                                   : "which is not device memory: it may be a host pointer");
        return false;
    }
    if (access->writes && nearest.constant && !nearest.distance) {
        snprintf(access->text, sizeof access->text, "wrote to %s, which is constant", region->name);
        return false;
    }
    describe_miss(access, region);
    uint64_t reach = region->bytes + 2 * region->margin_bytes;
    uint64_t inside = access->address - (region->address - region->margin_bytes);
    return !access->writes && inside < reach && access->bytes <= reach - inside;
}

static char *access_outside(struct warp *warp, const struct instruction *in, unsigned lane,
                            enum space space, struct access *access)
{
    space = space == SPACE_GENERIC ? space_of_generic(access->address) : space;
    if (space >= SPACE_SHARED) {
        describe_outside_space(access, warp, space);
    } else if (describe_outside_regions(access, warp->grid)) {
        warp_note(warp, in, lane, access->text);
        if (warp->block->examined) {
            examiner_see_outside(warp, in, lane, nearest_region(warp->grid, access->address).region,
                                 (struct span){.start = access->address, access->bytes},
                                 access->place);
        }
        return (char *)access->address;
    }
    warp_fault(warp, in, lane, EMULATOR_ILLEGAL_ADDRESS, "%s", access->text);
}

static _Noreturn void fault_misaligned(struct warp *warp, const struct instruction *in,
                                       unsigned lane, uint64_t offset, size_t alignment,
                                       enum space space, const struct access *access)
{
    space = space == SPACE_GENERIC ? space_of_generic(access->address) : space;
    const struct emulator_region *region = nearest_region(warp->grid, access->address).region;
    const char *name = space == SPACE_SHARED            ? "shared memory"
                       : space < SPACE_SHARED && region ? region->name
                                                        : "its own memory";
    warp_fault(warp, in, lane, EMULATOR_MISALIGNED_ADDRESS,
               "%s %zu bytes at offset %" PRIu64 " of %s, an address that is not a multiple of %zu",
               access->writes ? "wrote" : "read", access->bytes, offset, name, alignment);
}

char *access_checked(struct warp *warp, const struct instruction *in, unsigned lane,
                     enum space space, uint64_t address, size_t bytes, size_t alignment,
                     bool writes)
{
    struct span *recent = recent_span(warp, in, writes);
    bool hit = space < SPACE_SHARED && address - recent->start < recent->bytes;
    struct span span = hit ? *recent : span_find(warp, space, address, writes);
    if (!hit && span.bytes && span.start == (uintptr_t)span.host) {
        *recent = span;
    }
    uint64_t offset = address - span.start;
    bool inside = offset < span.bytes && bytes <= span.bytes - offset;
    if (inside && !(address & (alignment - 1))) {
        return span.host + offset + lane * span.lane_stride;
    }
    struct access access = {address, bytes, writes, in, "", ""};
    char *margin = inside ? NULL : access_outside(warp, in, lane, space, &access);
    if (address & (alignment - 1)) {
        fault_misaligned(warp, in, lane, offset, alignment, space, &access);
    }
    return margin;
}
