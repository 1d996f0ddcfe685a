# Run by CPack on the staged tree: adds bubblewrap, and the libraries that any program there needs.
cmake_minimum_required(VERSION 3.22)
set(root ${CPACK_TEMPORARY_DIRECTORY})

find_program(bwrap bwrap REQUIRED)
file(REAL_PATH ${bwrap} bwrap)
file(COPY ${bwrap} DESTINATION ${root}/libexec/warpjudge NO_SOURCE_PERMISSIONS
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                      WORLD_EXECUTE)

# The C and C++ runtimes must be the host's: its compiler and its GPU driver were built for them.
file(GLOB programs LIST_DIRECTORIES false ${root}/bin/warpjudge ${root}/libexec/warpjudge/*
     ${root}/tests/test_* ${root}/tests/bench_*)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so")

# Passes on the licence of a file that came from a Debian package.
function(carry_licence path)
  get_filename_component(name ${path} NAME)
  execute_process(COMMAND dpkg-query --search */${name} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  if(package AND EXISTS /usr/share/doc/${package}/copyright)
    file(COPY_FILE /usr/share/doc/${package}/copyright ${licences}/${package})
  endif()
endfunction()

set(licences ${root}/share/doc/warpjudge/licences)
file(MAKE_DIRECTORY ${root}/lib ${licences})
carry_licence(${bwrap})
foreach(library IN LISTS libraries)
  get_filename_component(name ${library} NAME)
  file(COPY_FILE ${library} ${root}/lib/${name} ONLY_IF_DIFFERENT)
  carry_licence(${library})
endforeach()
