# The kinds of target that the project has. Each takes LIBRARIES, and SOURCES, or FOLDERS for all the
# C files directly in them.

# As install. What the tests install is the component `selftest`, which only comes when asked for.
function(warpjudge_install)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  if(folder MATCHES "^tests(/|$)")
    set(component COMPONENT selftest EXCLUDE_FROM_ALL)
  endif()
  install(${ARGN} ${component})
endfunction()

function(warpjudge_configure target)
  cmake_parse_arguments(ARG "UNSANITIZED" "" "SOURCES;FOLDERS;LIBRARIES" ${ARGN})
  foreach(folder ${ARG_FOLDERS})
    file(GLOB found CONFIGURE_DEPENDS ${folder}/*.c)
    list(APPEND ARG_SOURCES ${found})
  endforeach()
  target_sources(${target} PRIVATE ${ARG_SOURCES})
  target_link_libraries(${target} PUBLIC ${ARG_LIBRARIES})
  if(WARPJUDGE_SANITIZE AND NOT ARG_UNSANITIZED)
    set(flags -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_options(${target} PRIVATE ${flags} -O1 -g1)
    target_link_options(${target} PRIVATE ${flags})
    target_compile_options(${target} PRIVATE $<$<BOOL:${WARPJUDGE_FUZZ}>:-fsanitize=fuzzer-no-link>)
  elseif(WARPJUDGE_SANITIZE_THREADS AND NOT ARG_UNSANITIZED)
    target_compile_options(${target} PRIVATE -fsanitize=thread -O1 -g1)
    target_link_options(${target} PRIVATE -fsanitize=thread)
  endif()
endfunction()

function(warpjudge_library target)
  add_library(${target} STATIC)
  warpjudge_configure(${target} ${ARGN})
endfunction()

# Rebuilds a source when a file that it puts in the program with EMBED changes.
function(warpjudge_embed target source)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  set_property(SOURCE ${source} PROPERTY OBJECT_DEPENDS ${ARGN})
  target_compile_options(${target} PRIVATE -Wa,-I${PROJECT_SOURCE_DIR})
endfunction()

# A program that warpjudge starts and people do not. One that runs under a memory limit is
# UNSANITIZED, since AddressSanitizer's shadow memory exceeds any such limit; it links only
# UNSANITIZED libraries.
function(warpjudge_helper target)
  add_executable(${target})
  warpjudge_configure(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WARPJUDGE_LIBEXEC}
                                             INSTALL_RPATH $ORIGIN/../../lib)
  warpjudge_install(TARGETS ${target} DESTINATION libexec/warpjudge)
endfunction()

# A cmocka program in build/tests, one folder below the root as build/bin is, so that it finds the
# helpers and shared files as warpjudge does. An INSTALLED one also goes to ROOT/tests, where
# warpjudge-selftest runs it without the source tree.
function(warpjudge_test name)
  cmake_parse_arguments(TEST "INSTALLED;GPU" "" "" ${ARGN})
  add_executable(test_${name})
  warpjudge_configure(test_${name} ${TEST_UNPARSED_ARGUMENTS})
  if(TEST_INSTALLED)
    warpjudge_install(TARGETS test_${name} DESTINATION tests)
  endif()
  target_link_libraries(test_${name} PRIVATE PkgConfig::CMOCKA)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(TEST_GPU)
    # Its tests that need a GPU are NAME_gpu, so that ctest can report them as skipped.
    add_test(NAME ${name} COMMAND test_${name} any WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    add_test(NAME ${name}_gpu COMMAND test_${name} gpu WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name}_gpu PROPERTIES SKIP_RETURN_CODE 77)
  else()
    add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
  # The emulator's full large case would take a sanitized build many seconds for each submission.
  # Only a test of the par wants a real site to measure one.
  set_tests_properties(${name} PROPERTIES
                       ENVIRONMENT "WARPJUDGE_TEST_HURRIED=1;WARPJUDGE_NO_PAR=true")
endfunction()

# Makes a source folder appear as share/warpjudge/NAME, in the build tree and when installed.
function(warpjudge_share folder name)
  file(CREATE_LINK ${folder} ${WARPJUDGE_SHARE}/${name} SYMBOLIC)
  warpjudge_install(DIRECTORY ${folder}/ DESTINATION share/warpjudge/${name})
endfunction()
