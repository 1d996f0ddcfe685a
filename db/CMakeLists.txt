# The migrations are compiled in, in the order of their numbers.
file(GLOB migrations CONFIGURE_DEPENDS migrations/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${migrations})
set(strings "")
foreach(migration ${migrations})
  file(READ ${migration} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped ${digits})
  string(APPEND strings "\"${escaped}\",\n")
endforeach()
file(CONFIGURE OUTPUT migrations.c @ONLY
     CONTENT "const char *const db_migrations[] = {\n@strings@0};\n")

warpjudge_library(db FOLDERS . SOURCES ${CMAKE_CURRENT_BINARY_DIR}/migrations.c
                  LIBRARIES base protocol PkgConfig::SQLITE)
