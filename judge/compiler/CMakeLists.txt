warpjudge_library(compiler SOURCES cache.c compiler.c diagnostics.c fixes.c inputs.c source.c
                  LIBRARIES host sandbox PkgConfig::SODIUM)
target_compile_options(compiler PRIVATE -Wa,-I${PROJECT_SOURCE_DIR})
set_property(SOURCE inputs.c PROPERTY OBJECT_DEPENDS ${PROJECT_SOURCE_DIR}/host/glibc/bits/mathcalls.h)

warpjudge_helper(compile UNSANITIZED SOURCES driver.c listing_steps.c plan.c prelude.c ptx_lines.c ptx_managed.c
                 LIBRARIES base_unsanitized)
add_dependencies(compiler compile)
