warpjudge_library(protocol SOURCES attachment.c job_kind.c message.c verdict.c
                  LIBRARIES base PkgConfig::SODIUM)
