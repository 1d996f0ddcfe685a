// The instruction set, as tables. Each file in this folder holds a family's rows and handlers.
#pragma once

#include "emulator/decode/decoder.h"

enum row_flag {
    MAY_FLUSH = 1,    // .ftz, which acts on the operands and result of type f32
    MAY_SATURATE = 2, // .sat on a result of type f32
    MAY_ROUND = 4,    // .rn, .rz, .rm and .rp
    COSTLY = 8,       // worth computing only for the active lanes
};

#define MAX_ROW_OPERANDS 5

// A row has one of two forms. A whole opcode ("mul.wide.s32") has a handler and the types of its
// result and sources; it leaves out the modifiers that its flags allow, and a last type of i16, i32
// or i64 stands for any integer of that size. A bare mnemonic ("ld") has a function that decodes
// whatever no whole opcode matches.
struct row {
    const char *name;
    handler *run;
    uint8_t flags;
    uint8_t types[MAX_ROW_OPERANDS];
    void (*decode)(struct decoder *d);
};

// Each ends with an empty row.
extern const struct row integer_rows[], bit_rows[], float_rows[], half_rows[], compare_rows[],
    convert_rows[], move_rows[], memory_rows[], atomic_rows[], warp_rows[], control_rows[],
    call_rows[], async_rows[], matrix_rows[], tile_rows[], packed_rows[], texture_rows[];

const struct row *row_find(struct slice name);
// Decodes the statement's operands as a whole opcode's row says.
void row_decode(struct decoder *d, const struct row *row);

// In the order of the modifiers .rn, .rz, .rm and .rp.
enum rounding {
    ROUND_NEAREST,
    ROUND_TO_ZERO,
    ROUND_DOWN,
    ROUND_UP,
};

// What one family lends to the others.
// float.c
// Makes an instruction whose handler uses the host's arithmetic round, and flush subnormals, as
// asked. It takes `mode`.
void instruction_round(struct instruction *in, enum rounding rounding, bool flushes);
// An f32 with subnormals flushed to zero.
value emit_flushed(struct decoder *d, value source);
// Applies .ftz and .sat to an f32 in place.
void emit_finish(struct decoder *d, value result, bool flushes, bool saturates);
// half.c
void decode_half(struct decoder *d);
value emit_flushed_half(struct decoder *d, enum type type, value source);
// special.c: reads the special register `name` into a temporary; 0 if there is none such.
value emit_special(struct decoder *d, struct slice name, enum type type);
// call.c
void decode_return(struct decoder *d);
// The local address of the running function's frame.
value emit_frame_address(struct decoder *d);
// memory.c
// Takes the modifiers that order accesses. Returns whether other threads' writes must be seen.
bool take_ordering(struct decoder *d);
// Takes the modifiers that only advise the caches. Returns whether a policy operand comes last.
bool take_cache_hints(struct decoder *d);
// Sets the fields that say where an instruction accesses memory.
void instruction_address(struct instruction *in, struct address address, unsigned bytes,
                         unsigned count);
// warp.c: makes the lanes in `members` wait for each other.
void emit_warp_meeting(struct decoder *d, value members);
// control.c
handler run_unsupported;
void decode_exit(struct decoder *d);
