# Language, warnings, sanitizers, and a build tree laid out like an installed one.
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")

option(WARPJUDGE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(WARPJUDGE_SANITIZE_THREADS "Build with ThreadSanitizer instead, for scripts/test" OFF)
option(WARPJUDGE_FUZZ "With WARPJUDGE_SANITIZE and clang, link tests/fuzz with libFuzzer" OFF)
option(WARPJUDGE_WERROR "Treat compiler warnings as errors" OFF)

add_compile_definitions(_GNU_SOURCE WARPJUDGE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -fstack-protector-strong $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>
                    "$<$<C_COMPILER_ID:Clang>:-Wno-missing-field-initializers;-Wno-unknown-pragmas>")
if(WARPJUDGE_WERROR)
  add_compile_options(-Werror)
endif()
include_directories(${PROJECT_SOURCE_DIR})

# For the libraries that the tarball carries. Unlike a RUNPATH, an RPATH also finds what they need.
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib)
add_link_options(LINKER:--disable-new-dtags)
# Or CMake would leave room for it with empty entries, which the loader takes for the working folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

set(WARPJUDGE_LIBEXEC ${PROJECT_BINARY_DIR}/libexec/warpjudge)
set(WARPJUDGE_SHARE ${PROJECT_BINARY_DIR}/share/warpjudge)
file(MAKE_DIRECTORY ${WARPJUDGE_LIBEXEC} ${WARPJUDGE_SHARE})
