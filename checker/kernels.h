// What the judge's own kernels take and give. Both C and CUDA C++ include this.
#pragma once

#include <stdint.h>

// The compiler's box has one folder.
#ifdef __CUDACC__
#include "element.h"
#else
#include "catalogue/element.h"
#endif

struct array {
    uint64_t address;
    uint64_t elements;
    enum element_type type;
};

// See struct instance_data.
struct generate_task {
    struct array array;
    uint64_t seed;
    double low;
    double high;
    double spike;
};

// An element of the right answer: Real in problems/reference.cuh. Where the magnitude is infinite,
// anything passes.
struct expected {
    double value;
    double magnitude;
};

struct compare_task {
    struct array given;
    uint64_t expected; // the address of its struct expected elements
    double tolerance;
    double floor;
    uint64_t row_elements; // the map shows the array as rows of this length
    uint32_t map_rows;
    uint32_t map_columns;
    uint32_t poison; // the word that the array was filled with
};

// Both arrays are aligned to 16 bytes.
struct change_task {
    uint64_t given;
    uint64_t original;
    uint64_t bytes;
};

#define MAP_MAX_ROWS 32
#define MAP_MAX_COLUMNS 64

struct comparison {
    unsigned long long wrong;
    unsigned long long untouched;   // wrong, and still poison
    unsigned long long first_wrong; // the complement of its index, so that zero means none
    float tolerance_used;           // the most of any passing floating-point element
    int got_poison;                 // these four are of the first wrong element
    double got;
    double expected;
    double allowed;
    unsigned map[MAP_MAX_ROWS * MAP_MAX_COLUMNS]; // wrong elements in each cell
};

// Answers made from the right one, for `problem verify` to see which of them pass.
enum forgery {
    FORGERY_FAITHFUL,
    FORGERY_CONSTANT,  // the middle element everywhere
    FORGERY_ONE_WRONG, // one element off by a quarter of a typical value
};

struct forge_task {
    struct compare_task target;
    enum forgery forgery;
    uint64_t seed;
};
