set(ptx lexer.c module.c names.c types.c variable.c)
set(decode body.c copies.c flow.c graph.c operands.c program.c slots.c statement.c)
set(machine access.c barrier.c block.c collective.c fault.c heap.c warp.c worker.c)
set(instructions async.c atomic.c bits.c builtins.c call.c compare.c control.c convert.c float.c
    half.c integer.c matrix.c memory.c minifloat.c move.c packed.c printf.c rows.c special.c tile.c
    warp.c)
set(analysis hazards.c merging.c traffic.c watch.c)
set(meter caches.c clocks.c meter.c prices.c)
foreach(folder analysis meter ptx decode machine instructions)
  list(TRANSFORM ${folder} PREPEND ${folder}/)
endforeach()
warpjudge_library(emulator SOURCES emulator.c ${analysis} ${meter} ${ptx} ${decode} ${machine}
                  ${instructions} LIBRARIES base Threads::Threads m)

# Handlers must vectorise, round exactly as written, and view a register as any type. Full debug
# information for their thousands of inlined loops would double the time to build them.
set(sanitized $<OR:$<BOOL:${WARPJUDGE_SANITIZE}>,$<BOOL:${WARPJUDGE_SANITIZE_THREADS}>>)
target_compile_options(emulator PRIVATE $<IF:${sanitized},-O1,-O3> -g1
                       -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-strict-aliasing)
if(WARPJUDGE_SANITIZE_THREADS)
  # ThreadSanitizer does not follow a kernel's fences. It follows the accesses that they go with.
  target_compile_options(emulator PRIVATE $<$<C_COMPILER_ID:GNU>:-Wno-tsan>)
endif()
