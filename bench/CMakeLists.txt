# Each sub-folder holds programs and a rows.json; run.py describes both. Every peer gets an executable of its own, since
# the peers' flags and standard libraries do not mix. A program whose peer is not installed is left out.

set(IMPINGE_JOLT_PREFIX "" CACHE PATH "Where conda-forge's jolt-physics is installed")
set(IMPINGE_COAL_PREFIX "" CACHE PATH "Where conda-forge's coal and eigen are installed")
include(peers.cmake)

# impinge_add_bench(<program> [PEER jolt|coal|bullet|embree] SOURCES <file>... [LIBRARIES <target>...])
function(impinge_add_bench program)
  cmake_parse_arguments(arg "" "PEER" "SOURCES;LIBRARIES" ${ARGN})
  if(arg_PEER AND NOT TARGET peer_${arg_PEER})
    message(STATUS "Leaving out ${program}: ${arg_PEER} is not installed")
    return()
  endif()
  add_executable(${program} ${arg_SOURCES})
  impinge_configure(${program})
  target_link_libraries(${program} PRIVATE bench_support ${arg_LIBRARIES} $<$<BOOL:${arg_PEER}>:peer_${arg_PEER}>)
endfunction()

add_library(bench_support STATIC support/bench.cpp)
impinge_configure(bench_support)
target_include_directories(bench_support PUBLIC ${PROJECT_SOURCE_DIR}/bench ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench_support PUBLIC impinge::core)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
