# CMake reserves the name "package".
warpjudge_library(packages
  SOURCES arguments.c calls.c cases.c catalogue.c describe.c edges.c element.c examples.c fields.c
          files.c formula.c instance.c problem.c scaffold.c scalar.c standalone.c version.c
  LIBRARIES base protocol PkgConfig::SODIUM)
warpjudge_share(${PROJECT_SOURCE_DIR}/problems problems)
warpjudge_share(${CMAKE_CURRENT_SOURCE_DIR}/template problem-template)

# The files that EMBED puts in the program.
target_compile_options(packages PRIVATE -Wa,-I${PROJECT_SOURCE_DIR})
set_property(SOURCE calls.c PROPERTY OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/calls.cuh)
set(exported package/element.h package/standalone.cuh judge/referee/kernels.h judge/referee/kernels.cu)
list(TRANSFORM exported PREPEND ${PROJECT_SOURCE_DIR}/)
set_property(SOURCE standalone.c PROPERTY OBJECT_DEPENDS ${exported})
