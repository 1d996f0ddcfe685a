// Makes a file of the source tree a string in the program. CMakeLists.txt lists each such file, so
// that a change to it rebuilds.
#pragma once

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection");       \
    extern const char name[] __attribute__((visibility("hidden"))) /* NOLINT */
