warpjudge_library(protocol SOURCES verdict.c LIBRARIES base)
