warpjudge_library(catalogue FOLDERS . LIBRARIES base protocol PkgConfig::SODIUM)
warpjudge_embed(catalogue calls.c catalogue/calls.cuh)
warpjudge_share(${PROJECT_SOURCE_DIR}/problems problems)
warpjudge_share(${CMAKE_CURRENT_SOURCE_DIR}/template problem-template)
