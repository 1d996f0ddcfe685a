// What calls share with the functions that the driver provides.
#pragma once

#include "emulator/instructions/lanes.h"

// A lane's argument of the call `in`. The result comes after the last.
char *call_argument(const struct warp *warp, const struct instruction *in, unsigned lane,
                    uint32_t index);

// builtins.c: the handler of a function that the module only declares. Where the emulator lacks it,
// the handler says so.
handler *builtin_find(struct slice name, const struct program *program,
                      const struct call_site *site);

// printf.c
#define MAX_DEVICE_STRING_BYTES 4096
// Copies a string from generic memory, cut short to fit.
void device_string(struct warp *warp, const struct instruction *in, unsigned lane, uint64_t address,
                   char *text, size_t capacity);
// Prints as a GPU does. Returns the number of arguments that the format used.
int device_printf(struct warp *warp, const struct instruction *in, unsigned lane, uint64_t format,
                  uint64_t arguments);
