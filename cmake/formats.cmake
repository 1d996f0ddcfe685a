# Read by CPack for each format. Both hold the product, and one more component.
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)

if(CPACK_GENERATOR STREQUAL DEB)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} warpjudge service /)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The warpjudge authors")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "self-hosted judge for CUDA kernels")
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
      "Compiles kernels in a sandbox, checks them on fresh inputs, times them on the
GPU and ranks them, for practice, contests and hiring screens. To judge, it
needs NVIDIA's CUDA compiler, 12.4 or later, from any source.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "adduser, bubblewrap (>= 0.7), g++")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
      "cuda-toolkit | nvidia-cuda-toolkit (>= 12.4), nats-server, nginx")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
  file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CPACK_SOURCE_FOLDER}/packaging/debian/*)
else()
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} warpjudge selftest /)
  set(CPACK_PRE_BUILD_SCRIPTS ${CPACK_SOURCE_FOLDER}/cmake/carry.cmake)
endif()
