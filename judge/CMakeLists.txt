add_subdirectory(compiler)
add_subdirectory(emulator)

# Inside the boxes.

warpjudge_helper(runner UNSANITIZED
  SOURCES packet.c runner/main.c relay/mailbox.c relay/relay.c relay/symbols.c
          relay/runtime_device.c relay/runtime_error.c relay/runtime_launch.c
          relay/runtime_memory.c relay/runtime_stream.c relay/runtime_graph.c relay/runtime_views.c
          relay/runtime_blas.c relay/runtime_copy.c relay/runtime_register.c
  LIBRARIES base_unsanitized sandbox_confine cuda_headers Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(runner PRIVATE LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/relay/exports.list)

warpjudge_library(packet SOURCES packet.c LIBRARIES base)

warpjudge_library(service
  SOURCES device/cubin.c device/cuda.c device/cuda_driver.c device/cuda_module.c device/device.c
          device/cuda_blas.c device/cuda_views.c device/emulated.c device/emulated_info.c
          executor/calls_device.c
          executor/calls_kernel.c executor/calls_memory.c executor/calls_stream.c
          executor/gate.c executor/memory_map.c executor/pool.c executor/service.c
          executor/separate.c executor/session.c executor/timeline.c relay/mailbox.c
  LIBRARIES base packet emulator cuda_headers -l:libstdc++.so.6 ${CMAKE_DL_LIBS})
warpjudge_helper(executor SOURCES executor/main.c executor/metering.c LIBRARIES service)
warpjudge_helper(referee SOURCES referee/main.c LIBRARIES service packages)
warpjudge_helper(attend UNSANITIZED SOURCES tools/attend.c LIBRARIES cuda_headers)

# Outside them.

warpjudge_library(judge
  SOURCES pipeline/build.c pipeline/call.c pipeline/ending.c pipeline/entry.c pipeline/forgeries.c
          pipeline/gpu.c pipeline/judge.c pipeline/program.c pipeline/recent.c
          pipeline/refereeing.c
          pipeline/result.c pipeline/round.c pipeline/samples.c pipeline/solution.c
          pipeline/station.c pipeline/timing.c pipeline/trial.c pipeline/wrong_answer.c
          analysis/cost.c pipeline/costing.c
          analysis/advice.c analysis/findings.c pipeline/analysing.c
          pipeline/baseline.c pipeline/comparing.c
          pipeline/canary.c pipeline/cores.c pipeline/crew.c pipeline/probe.c pipeline/turns.c
          tools/checking.c tools/findings.c tools/locate.c tools/preparing.c tools/profile_advice.c
          tools/profiling.c tools/ranking.c tools/sanitizer_log.c tools/source_page.c tools/stalls.c
          tools/importing.c tools/summary.c tools/table.c tools/tool_box.c tools/watched.c
          verify.c worker.c worker_job.c
  LIBRARIES base compiler packages packet protocol sandbox cuda_headers PkgConfig::SODIUM
            ${CMAKE_DL_LIBS})
add_dependencies(judge attend executor referee runner)

# The same source must get the same cost on every host.
set_property(SOURCE analysis/cost.c PROPERTY COMPILE_OPTIONS -ffp-contract=off)

# Inspection, inside the boxes and outside.
target_sources(service PRIVATE inspection/tracer.c)
target_sources(referee PRIVATE inspection/measuring.c)
target_sources(judge PRIVATE inspection/advice.c inspection/code.c inspection/inspecting.c
                             inspection/kernels.c inspection/listing.c inspection/roofline.c
                             inspection/roofs.c inspection/spans.c)

# The files that EMBED puts in the program.
target_compile_options(judge PRIVATE -Wa,-I${PROJECT_SOURCE_DIR})
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set_property(SOURCE pipeline/entry.c PROPERTY OBJECT_DEPENDS ${here}/pipeline/entry.cuh)
set_property(SOURCE inspection/roofs.c PROPERTY OBJECT_DEPENDS ${here}/inspection/peaks.cu
             ${here}/inspection/peaks.h)
set_property(SOURCE pipeline/build.c PROPERTY OBJECT_DEPENDS ${here}/referee/kernels.cu
             ${here}/referee/kernels.h ${PROJECT_SOURCE_DIR}/package/element.h)
