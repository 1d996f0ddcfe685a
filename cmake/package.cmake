# The target `product`, which is all but the tests, and the tarball and the .deb.

function(add_folder_to_product folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(excluded ${target} EXCLUDE_FROM_ALL)
    if(NOT excluded)
      add_dependencies(product ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  list(REMOVE_ITEM children ${PROJECT_SOURCE_DIR}/tests)
  foreach(child IN LISTS children)
    add_folder_to_product(${child})
  endforeach()
endfunction()

add_custom_target(product)
add_folder_to_product(${PROJECT_SOURCE_DIR})

install(FILES LICENSE DESTINATION share/doc/warpjudge RENAME copyright)
install(DIRECTORY docs/ DESTINATION share/doc/warpjudge)
install(FILES CHANGELOG.md DESTINATION share/doc/warpjudge)
install(DIRECTORY packaging/ DESTINATION share/warpjudge/packaging PATTERN debian EXCLUDE)

install(PROGRAMS scripts/warpjudge-selftest scripts/warpjudge-bench DESTINATION bin
        COMPONENT selftest EXCLUDE_FROM_ALL)

install(FILES packaging/warpjudge.service packaging/warpjudge-worker.service
        DESTINATION /lib/systemd/system COMPONENT service EXCLUDE_FROM_ALL)
install(FILES packaging/warpjudge.conf packaging/worker.conf DESTINATION /etc/warpjudge
        COMPONENT service EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME warpjudge-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_MONOLITHIC_INSTALL ON)
set(CPACK_SOURCE_FOLDER ${PROJECT_SOURCE_DIR})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/formats.cmake)
include(CPack)
