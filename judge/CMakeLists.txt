# The programs that run in boxes.

warpjudge_library(wire FOLDERS wire LIBRARIES base cuda_headers)

warpjudge_helper(compile UNSANITIZED FOLDERS boxed/compiler LIBRARIES base_unsanitized)

warpjudge_helper(runner UNSANITIZED FOLDERS wire boxed/relay boxed/runner
  LIBRARIES base_unsanitized sandbox_confine cuda_headers Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(runner PRIVATE
  LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/boxed/relay/exports.list)

# The same relay and calls, for Python to load. Its programs lie beside it, where a box sees them.
add_library(python-relay MODULE)
warpjudge_configure(python-relay UNSANITIZED FOLDERS wire boxed/relay boxed/python
  SOURCES boxed/runner/calls.c
  LIBRARIES base_unsanitized sandbox_confine cuda_headers Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(python-relay PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${WARPJUDGE_LIBEXEC}
                                              INSTALL_RPATH $ORIGIN/../../lib)
warpjudge_install(TARGETS python-relay DESTINATION libexec/warpjudge)
file(GLOB_RECURSE python_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/boxed
     boxed/python/*.py)
foreach(file ${python_files})
  configure_file(boxed/${file} ${WARPJUDGE_LIBEXEC}/${file} COPYONLY NO_SOURCE_PERMISSIONS)
endforeach()
warpjudge_install(DIRECTORY boxed/python DESTINATION libexec/warpjudge FILES_MATCHING PATTERN *.py)

warpjudge_library(service FOLDERS boxed/device boxed/service
  LIBRARIES base emulator wire -l:libstdc++.so.6 ${CMAKE_DL_LIBS})
warpjudge_helper(executor FOLDERS boxed/executor LIBRARIES service)
warpjudge_helper(referee FOLDERS boxed/referee LIBRARIES service catalogue)
warpjudge_helper(tool-launcher UNSANITIZED FOLDERS boxed/tool_launcher LIBRARIES cuda_headers)

# The judge itself, which is trusted, and links nothing of boxed/.

warpjudge_library(compiler FOLDERS languages languages/cuda languages/triton
                  LIBRARIES catalogue cuda_headers host protocol sandbox PkgConfig::SODIUM)
warpjudge_embed(compiler languages/cuda/inputs.c host/glibc/bits/mathcalls.h)
warpjudge_embed(compiler languages/cuda/entry.c judge/languages/cuda/entry.cuh)
add_dependencies(compiler compile)

warpjudge_library(mutation FOLDERS mutation LIBRARIES catalogue protocol PkgConfig::SODIUM)

warpjudge_library(judge
  FOLDERS . examine jobs round slots steps tools explain explain/analysis explain/inspection explain/profile
          explain/sanitizer
  LIBRARIES base catalogue compiler mutation protocol sandbox wire PkgConfig::SODIUM
            ${CMAKE_DL_LIBS})
warpjudge_embed(judge slots/build.c catalogue/element.h checker/kernels.cu checker/kernels.h)
warpjudge_embed(judge steps/peaks.c judge/boxed/referee/peaks.cu judge/wire/peaks.h)
add_dependencies(judge executor python-relay referee runner tool-launcher)

# The same source must get the same cost on every host.
set_property(SOURCE explain/cost.c PROPERTY COMPILE_OPTIONS -ffp-contract=off)
