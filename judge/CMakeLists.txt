# The programs that run in boxes.

warpjudge_library(wire FOLDERS wire LIBRARIES base cuda_headers)

warpjudge_helper(compile UNSANITIZED FOLDERS boxed/compiler LIBRARIES base_unsanitized)

warpjudge_helper(runner UNSANITIZED FOLDERS wire boxed/relay boxed/runner
  LIBRARIES base_unsanitized sandbox_confine cuda_headers Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(runner PRIVATE
  LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/boxed/relay/exports.list)

warpjudge_library(service FOLDERS boxed/device boxed/service
  LIBRARIES base emulator wire -l:libstdc++.so.6 ${CMAKE_DL_LIBS})
warpjudge_helper(executor FOLDERS boxed/executor LIBRARIES service)
warpjudge_helper(referee FOLDERS boxed/referee LIBRARIES service catalogue)
warpjudge_helper(tool-launcher UNSANITIZED FOLDERS boxed/tool_launcher LIBRARIES cuda_headers)

# The judge itself, which is trusted, and links nothing of boxed/.

warpjudge_library(compiler FOLDERS languages/cuda
                  LIBRARIES catalogue host protocol sandbox PkgConfig::SODIUM)
warpjudge_embed(compiler languages/cuda/inputs.c host/glibc/bits/mathcalls.h)
warpjudge_embed(compiler languages/cuda/entry.c judge/languages/cuda/entry.cuh)
add_dependencies(compiler compile)

warpjudge_library(mutation FOLDERS mutation LIBRARIES catalogue protocol PkgConfig::SODIUM)

warpjudge_library(judge
  FOLDERS . jobs round slots steps tools explain explain/analysis explain/inspection explain/profile
          explain/sanitizer
  LIBRARIES base catalogue compiler mutation protocol sandbox wire PkgConfig::SODIUM
            ${CMAKE_DL_LIBS})
warpjudge_embed(judge slots/build.c catalogue/element.h checker/kernels.cu checker/kernels.h)
warpjudge_embed(judge steps/peaks.c judge/boxed/referee/peaks.cu judge/wire/peaks.h)
add_dependencies(judge executor referee runner tool-launcher)

# The same source must get the same cost on every host.
set_property(SOURCE explain/cost.c PROPERTY COMPILE_OPTIONS -ffp-contract=off)
