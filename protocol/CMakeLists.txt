warpjudge_library(protocol SOURCES job_kind.c verdict.c LIBRARIES base)
