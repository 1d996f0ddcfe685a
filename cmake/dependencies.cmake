find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(CJOSE REQUIRED IMPORTED_TARGET cjose)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(NATS REQUIRED IMPORTED_TARGET libnats)
pkg_check_modules(SECCOMP REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl)
find_library(UNISTRING_LIBRARY unistring REQUIRED)

# Only the toolkit's headers are used at build time: the driver is loaded when a judge starts.
# A toolkit that the scripts installed appears as ROOT/toolkit, where warpjudge looks for one.
if(EXISTS ${PROJECT_SOURCE_DIR}/.toolkit/bin/nvcc)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/.toolkit ${PROJECT_BINARY_DIR}/toolkit SYMBOLIC)
endif()
# The same for scripts/install-triton, which may be run later.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/.triton ${PROJECT_BINARY_DIR}/triton SYMBOLIC)
if(NOT WARPJUDGE_NVCC)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/find-toolchain OUTPUT_VARIABLE found
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  if(NOT found MATCHES "^nvcc (.*)")
    message(FATAL_ERROR "No CUDA compiler suits this host (${found}). scripts/run installs one.")
  endif()
  set(WARPJUDGE_NVCC ${CMAKE_MATCH_1})
endif()
file(REAL_PATH ${WARPJUDGE_NVCC} toolkit)
cmake_path(GET toolkit PARENT_PATH toolkit)
# A toolkit for Arm servers has targets/sbsa-linux, whatever the processor is called.
find_path(CUDA_INCLUDE_FOLDER driver_types.h REQUIRED NO_CACHE NO_DEFAULT_PATH
          HINTS ${toolkit}/../targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include
                ${toolkit}/../targets/sbsa-linux/include ${toolkit}/../include /usr/include)
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE ${CUDA_INCLUDE_FOLDER})
