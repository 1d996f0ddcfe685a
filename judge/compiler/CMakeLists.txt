warpjudge_library(compiler SOURCES cache.c compiler.c diagnostics.c fixes.c inputs.c source.c
                  LIBRARIES host sandbox PkgConfig::SODIUM)

warpjudge_helper(compile UNSANITIZED SOURCES driver.c listing_steps.c plan.c prelude.c ptx_lines.c ptx_managed.c
                 LIBRARIES base_unsanitized)
add_dependencies(compiler compile)
