// Compiler attributes and the few macros that every module uses.
#pragma once

#define MUST_USE __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define CLEANUP(function) __attribute__((cleanup(function)))

#define ARRAY_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define KIB (1024ULL)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)
