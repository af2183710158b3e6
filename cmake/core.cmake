if(IMPINGE_SOURCES)
  include(${CMAKE_CURRENT_LIST_DIR}/from_source/core.cmake)
else()
  find_package(hwy 1.0 REQUIRED)
  if(IMPINGE_QHULL)
    find_package(Qhull REQUIRED)
  endif()
endif()

impinge_add_library(core base spatial solid shape query world dynamics character vehicle robot)
target_link_libraries(impinge_core PRIVATE hwy::hwy)
if(IMPINGE_QHULL)
  target_link_libraries(impinge_core PRIVATE Qhull::qhull_r)
elseif(IMPINGE_BUILD_CLASH)
  message(FATAL_ERROR "The clash check measures with hulls: turn IMPINGE_QHULL on, or IMPINGE_BUILD_CLASH off.")
else()
  target_compile_definitions(impinge_core PRIVATE IMPINGE_WITHOUT_QHULL)
endif()

# A whole folder in one unit would use up GCC's allowance for inlining, and leave calls to the vector operators.
# Helpers of middling size are worth inlining too, since a vector that is returned through memory stalls its reader.
if(IMPINGE_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(impinge_core PRIVATE --param=inline-unit-growth=400 -finline-limit=400
                                              $<$<CONFIG:Release>:-O3>)
endif()

# Nothing here reads the floating-point flags, so GCC may work out both sides of a branch, as clang does. No bit changes.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(impinge_core PRIVATE -fno-trapping-math)
endif()

# The contacts of a step clear and copy many small structs, for which GCC would pick string instructions that
# are slow to start.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  target_compile_options(impinge_core PRIVATE -mstringop-strategy=libcall)
endif()
