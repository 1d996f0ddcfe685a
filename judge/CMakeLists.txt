add_subdirectory(compiler)
add_subdirectory(emulator)
