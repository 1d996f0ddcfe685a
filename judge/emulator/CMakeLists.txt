set(sources
    emulator.c
    ptx/lexer.c ptx/module.c ptx/names.c ptx/types.c ptx/variable.c
    decode/body.c decode/copies.c decode/flow.c decode/graph.c decode/operands.c decode/program.c decode/slots.c
    decode/statement.c
    machine/access.c machine/barrier.c machine/block.c machine/collective.c machine/fault.c
    machine/heap.c machine/warp.c machine/worker.c
    instructions/atomic.c instructions/bits.c instructions/builtins.c instructions/call.c
    instructions/compare.c instructions/control.c instructions/convert.c instructions/float.c
    instructions/half.c instructions/integer.c instructions/memory.c instructions/minifloat.c
    instructions/move.c instructions/printf.c instructions/rows.c instructions/special.c
    instructions/warp.c instructions/async.c instructions/matrix.c instructions/packed.c
    instructions/tile.c)
warpjudge_library(emulator SOURCES ${sources} LIBRARIES base Threads::Threads m)

# Handlers must vectorise, round exactly as written, and view a register as any type. Full debug
# information for their thousands of inlined loops would double the time to build them.
target_compile_options(emulator PRIVATE $<IF:$<BOOL:${WARPJUDGE_SANITIZE}>,-O1,-O3> -g1
                       -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-strict-aliasing)
