# `cpack` in the build folder makes a Debian package of the program.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Impinge project" CACHE STRING "The Maintainer field of the Debian package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "clash detection for building models, with proven depths")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Impinge finds what overlaps in IFC, glTF, OBJ and STL models, measures how\n"
  "deeply, and writes reports as HTML, BCF, XLSX, CSV and JSON. It also answers\n"
  "collision queries, proves the paths of robots free, and simulates rigid bodies.")
string(CONCAT CPACK_DEBIAN_PACKAGE_DESCRIPTION ${CPACK_DEBIAN_PACKAGE_DESCRIPTION})
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
if(NOT BUILD_SHARED_LIBS)
  # The program then stands alone.
  set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} impinge program /)
endif()
include(CPack)
