# What the clash checker links beyond the core: the same libraries as in the program, so that both read and write alike.
include(${CMAKE_CURRENT_LIST_DIR}/core.cmake)

impinge_from_source(source::zlib zlib SOURCES *.c EXCLUDE "/(gz[a-z]*|infback|uncompr)\\.c$" INCLUDE . DEFINE HAVE_UNISTD_H)
impinge_from_source(source::utf8proc utf8proc SOURCES utf8proc.c INCLUDE .)
impinge_from_source(source::pugixml pugixml SOURCES src/pugixml.cpp INCLUDE src)
impinge_from_source(source::abseil abseil INCLUDE .
  SOURCES absl/strings/escaping.cc absl/strings/internal/escaping.cc absl/strings/ascii.cc
          absl/base/internal/raw_logging.cc)
impinge_from_source(source::xlsxwriter libxlsxwriter INCLUDE include LINK zlib
  SOURCES src/*.c third_party/minizip/ioapi.c third_party/minizip/zip.c
  DEFINE USE_STANDARD_TMPFILE USE_NO_MD5 NOCRYPT IOAPI_NO_64)

set(generated ${PROJECT_BINARY_DIR}/generated)
configure_file(${IMPINGE_SOURCES}/libpng1.6/scripts/pnglibconf.h.prebuilt ${generated}/png/pnglibconf.h COPYONLY)
impinge_from_source(source::png libpng1.6 SOURCES png*.c EXCLUDE pngtest INCLUDE . LINK zlib)
target_include_directories(libpng1.6 SYSTEM PUBLIC ${generated}/png)

foreach(file config.h.generic pcre2.h.generic pcre2_chartables.c.dist)
  cmake_path(REMOVE_EXTENSION file LAST_ONLY OUTPUT_VARIABLE name)
  configure_file(${IMPINGE_SOURCES}/pcre2/src/${file} ${generated}/pcre2/${name} COPYONLY)
endforeach()
impinge_from_source(source::pcre2 pcre2 SOURCES src/pcre2_*.c INCLUDE src
  EXCLUDE "_(convert|dfa_match|dftables|fuzzsupport|jit_[a-z]*|printint|serialize|substitute|ucptables)\\.c$"
  DEFINE HAVE_CONFIG_H HAVE_MEMMOVE PCRE2_CODE_UNIT_WIDTH=8 SUPPORT_UNICODE)
target_sources(pcre2 PRIVATE ${generated}/pcre2/pcre2_chartables.c)
target_include_directories(pcre2 SYSTEM PUBLIC ${generated}/pcre2)

impinge_from_source(source::zip libzip SOURCES lib/*.c INCLUDE lib LINK zlib
  EXCLUDE "bzip2|_xz|crypto|win32|uwp|winzip|mkstemp|stdio|source_file|fdopen")
target_sources(libzip PRIVATE ${generated}/zip/zip_err_str.c)
target_include_directories(libzip SYSTEM PUBLIC ${generated}/zip)
block()
  foreach(name FILENO FSEEKO FTELLO LOCALTIME_R SNPRINTF STRCASECMP STRDUP STRTOLL STRTOULL STDBOOL_H STRINGS_H UNISTD_H)
    set(HAVE_${name} ON)
  endforeach()
  set(SIZEOF_OFF_T 8)
  set(SIZEOF_SIZE_T ${CMAKE_SIZEOF_VOID_P})
  configure_file(${IMPINGE_SOURCES}/libzip/cmake-config.h.in ${generated}/zip/config.h)
  configure_file(/usr/include/zipconf.h ${generated}/zip/zipconf.h COPYONLY)
  # The comment beside each error's number holds its kind and its text.
  file(STRINGS ${IMPINGE_SOURCES}/libzip/lib/zip.h errors REGEX "^#define ZIP_ER_")
  list(TRANSFORM errors REPLACE "^.*/\\* [NSZ] (.*) \\*/$" "\"\\1\"" OUTPUT_VARIABLE texts)
  list(TRANSFORM errors REPLACE "^.*/\\* ([NSZ]) .*$" "\\1" OUTPUT_VARIABLE kinds)
  list(LENGTH errors count)
  list(JOIN texts ", " texts)
  list(JOIN kinds ", " kinds)
  file(CONFIGURE OUTPUT ${generated}/zip/zip_err_str.c CONTENT [[
#include "zipint.h"
enum { N = ZIP_ET_NONE, S = ZIP_ET_SYS, Z = ZIP_ET_ZLIB };
const char* const _zip_err_str[] = {${texts}};
const int _zip_err_type[] = {${kinds}};
const int _zip_nerr_str = ${count};
]])
endblock()

# The rest are headers only, and the same for every platform. Links keep the system's other headers out of sight.
file(MAKE_DIRECTORY ${generated}/include)
foreach(name date fast_float fmt nlohmann toml++ utf8cpp)
  file(CREATE_LINK /usr/include/${name} ${generated}/include/${name} SYMBOLIC)
endforeach()
add_library(impinge_sources INTERFACE)
target_include_directories(impinge_sources SYSTEM INTERFACE ${generated}/include ${generated}/include/utf8cpp)
target_compile_definitions(impinge_sources INTERFACE FMT_HEADER_ONLY)
target_link_libraries(impinge_sources INTERFACE highway qhull zlib utf8proc pugixml abseil libxlsxwriter libpng1.6 pcre2 libzip)
