find_package(hwy 1.0 REQUIRED)
find_package(Qhull REQUIRED)

impinge_add_library(core base spatial solid shape query world dynamics vehicle robot)
target_link_libraries(impinge_core PRIVATE hwy::hwy Qhull::qhull_r)

# A whole folder in one unit would use up GCC's allowance for inlining, and leave calls to the vector operators.
if(IMPINGE_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(impinge_core PRIVATE --param=inline-unit-growth=400)
endif()
