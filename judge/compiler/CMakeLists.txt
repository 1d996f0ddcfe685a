warpjudge_library(compiler SOURCES cache.c compiler.c diagnostics.c source.c toolchain.c
                  LIBRARIES sandbox PkgConfig::SODIUM)

warpjudge_helper(compile UNSANITIZED SOURCES driver.c LIBRARIES base_unsanitized)
add_dependencies(compiler compile)
