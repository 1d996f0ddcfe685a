# CMake reserves the name "package".
warpjudge_library(packages
  SOURCES arguments.c cases.c catalogue.c describe.c edges.c element.c examples.c fields.c files.c
          formula.c instance.c problem.c scaffold.c scalar.c version.c
  LIBRARIES base protocol PkgConfig::SODIUM)
warpjudge_share(${PROJECT_SOURCE_DIR}/problems problems)
warpjudge_share(${CMAKE_CURRENT_SOURCE_DIR}/template problem-template)
