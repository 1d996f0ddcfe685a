set(core_sources buffer.c clock.c error.c file.c memory.c paths.c words.c)
warpjudge_library(base SOURCES ${core_sources} json.c json_lines.c log.c source_text.c text.c
                  text_file.c LIBRARIES PkgConfig::CJSON ${UNISTRING_LIBRARY} Threads::Threads m)

# The part that needs only libc, for helpers that run under a memory limit.
warpjudge_library(base_unsanitized UNSANITIZED SOURCES ${core_sources})
set_property(TARGET base_unsanitized PROPERTY POSITION_INDEPENDENT_CODE ON)
