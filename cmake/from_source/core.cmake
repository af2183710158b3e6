# The core's libraries, compiled from Debian's sources under the names that find_package would give them. Their own
# build files would take longer to probe a cross compiler than it takes to compile them.

# SOURCES, EXCLUDE and INCLUDE are globs, a regular expression and folders within the source package.
function(impinge_from_source name package)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" EXCLUDE "SOURCES;INCLUDE;DEFINE;LINK")
  list(TRANSFORM arg_SOURCES PREPEND ${IMPINGE_SOURCES}/${package}/)
  list(TRANSFORM arg_INCLUDE PREPEND ${IMPINGE_SOURCES}/${package}/)
  file(GLOB sources ${arg_SOURCES})
  if(NOT sources)
    message(FATAL_ERROR "${IMPINGE_SOURCES} lacks ${package}: run scripts/fetch-sources ${package}")
  endif()
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  add_library(${package} STATIC EXCLUDE_FROM_ALL ${sources})
  add_library(${name} ALIAS ${package})
  target_include_directories(${package} SYSTEM PUBLIC ${arg_INCLUDE})
  target_compile_definitions(${package} PRIVATE ${arg_DEFINE})
  target_compile_options(${package} PRIVATE -w -O1 -ffp-contract=off)
  target_link_libraries(${package} PUBLIC ${arg_LINK})
endfunction()

impinge_from_source(hwy::hwy highway SOURCES hwy/targets.cc hwy/per_target.cc INCLUDE .)
if(IMPINGE_QHULL)
  impinge_from_source(Qhull::qhull_r qhull SOURCES src/libqhull_r/*.c EXCLUDE rbox INCLUDE src)
endif()
