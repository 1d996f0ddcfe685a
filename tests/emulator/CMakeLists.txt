# Builds NAME.ptx from kernels/SOURCE.cu, with any further options of nvcc.
function(emulator_ptx name source)
  add_custom_command(OUTPUT ${name}.ptx DEPENDS kernels/${source}.cu
                     COMMAND ${WARPJUDGE_NVCC} -arch=sm_90a -ptx ${ARGN} -o ${name}.ptx
                             ${CMAKE_CURRENT_SOURCE_DIR}/kernels/${source}.cu)
endfunction()
emulator_ptx(recorded recorded -O3 -lineinfo)
emulator_ptx(behaviour behaviour -O3 -lineinfo)
emulator_ptx(behaviour_debug behaviour -G)
emulator_ptx(analysed analysed -O3 -lineinfo)
add_custom_target(emulator_kernels
                  DEPENDS analysed.ptx recorded.ptx behaviour.ptx behaviour_debug.ptx)

warpjudge_library(emulator_rig SOURCES rig.c conformance/probe.c LIBRARIES emulator)
target_compile_definitions(emulator_rig PRIVATE KERNEL_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(emulator_rig emulator_kernels)

foreach(name analysis conformance faults functions malformed programs scheduling)
  warpjudge_test(emulator_${name} SOURCES ${name}.c LIBRARIES emulator_rig)
endforeach()

# The program behind warpjudge-bench's part "emulator-matmul".
warpjudge_helper(bench_emulator SOURCES benchmark.c LIBRARIES emulator_rig)
target_compile_options(bench_emulator PRIVATE -O2)

# conformance/record links the recorder where there is a driver; here it is only kept compiling.
add_library(emulator_recorder OBJECT conformance/recorder.c)
target_link_libraries(emulator_recorder PRIVATE cuda_headers)
