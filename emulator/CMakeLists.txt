warpjudge_library(emulator FOLDERS . analysis decode instructions machine meter ptx
                  LIBRARIES base Threads::Threads m)

# Handlers must vectorise, round exactly as written, and view a register as any type. Full debug
# information for their thousands of inlined loops would double the time to build them.
set(sanitized $<OR:$<BOOL:${WARPJUDGE_SANITIZE}>,$<BOOL:${WARPJUDGE_SANITIZE_THREADS}>>)
target_compile_options(emulator PRIVATE $<IF:${sanitized},-O1,-O3> -g1
                       -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-strict-aliasing)
if(WARPJUDGE_SANITIZE_THREADS)
  # ThreadSanitizer does not follow a kernel's fences. It follows the accesses that they go with.
  target_compile_options(emulator PRIVATE $<$<C_COMPILER_ID:GNU>:-Wno-tsan>)
endif()
