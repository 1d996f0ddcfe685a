// Runs in the compiler's box. What cudafe++ hands to g++ starts with the toolkit's headers, the
// same text for every source, and parsing them is most of g++'s work. That *prelude* is precompiled
// once, from a source of ours, and packed as its text, a NUL, and the precompiled header.
#pragma once

// Writes the pack's precompiled header into the working folder. Returns its text, which lasts for
// ever; or NULL where there is none.
const char *prelude_unpack(int fd);

// After cudafe++, each takes g++'s command and returns the one to run in its place, which lasts for
// ever. The first uses the prelude only if the text to compile starts with it, byte for byte. The
// second also makes a pack, from DRIVER_PRELUDE_SOURCE.
char *prelude_use(const char *prelude, char *command);
char *prelude_make(char *command);
