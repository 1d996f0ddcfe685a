warpjudge_library(sandbox SOURCES sandbox.c launch.c overrun.c tree.c LIBRARIES base)
warpjudge_library(sandbox_confine UNSANITIZED SOURCES confine.c filter.c
                  LIBRARIES base_unsanitized PkgConfig::SECCOMP)

warpjudge_helper(box-init UNSANITIZED SOURCES init.c LIBRARIES sandbox_confine)
add_dependencies(sandbox box-init)
if(WARPJUDGE_SANITIZE)
  target_compile_definitions(sandbox PRIVATE SANDBOX_SANITIZED)
endif()
