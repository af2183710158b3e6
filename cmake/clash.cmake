find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
# Debian's CMake file for libzip names programs that it does not install, and libxlsxwriter has none.
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(utf8proc REQUIRED libutf8proc)
pkg_check_modules(xlsxwriter REQUIRED IMPORTED_TARGET xlsxwriter)

impinge_add_library(clash model meshing ifc archive load clash rules report picture bcf page job robot_report)
target_link_libraries(impinge_clash PUBLIC impinge::core
  PRIVATE impinge::scene FastFloat::fast_float fmt::fmt nlohmann_json::nlohmann_json PNG::PNG pugixml::pugixml
          tomlplusplus::tomlplusplus utf8cpp PkgConfig::libzip PkgConfig::pcre2 PkgConfig::xlsxwriter
          ${utf8proc_LINK_LIBRARIES} ZLIB::ZLIB)
include(${CMAKE_CURRENT_LIST_DIR}/viewer.cmake)
