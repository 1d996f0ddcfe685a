find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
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
find_program(WARPJUDGE_NVCC nvcc HINTS ENV CUDA_HOME ${PROJECT_BINARY_DIR}/toolkit
             PATH_SUFFIXES bin PATHS /usr/local/cuda REQUIRED)
get_filename_component(nvcc_folder ${WARPJUDGE_NVCC} REALPATH)
get_filename_component(nvcc_folder ${nvcc_folder} DIRECTORY)
find_path(CUDA_INCLUDE_FOLDER driver_types.h REQUIRED
          HINTS ${nvcc_folder}/../targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include
                ${nvcc_folder}/../include)
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE ${CUDA_INCLUDE_FOLDER})
