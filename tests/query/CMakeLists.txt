impinge_add_tests(query impinge::core)
target_sources(test_query PRIVATE ../support/allocations.cpp)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

# The C++ of the manual's page, as the body of one program whose assertions are on.
set(page ${PROJECT_SOURCE_DIR}/docs/queries.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REPLACE ";" "<semicolon>" text "${text}")
string(REGEX MATCHALL "```cpp\n[^`]*" blocks "${text}")
list(JOIN blocks "" body)
string(REGEX MATCHALL "#include [^\n]*\n" includes "${body}")
list(JOIN includes "" includes)
string(REGEX REPLACE "```cpp|#include [^\n]*" "" body "${body}")
string(REPLACE "<semicolon>" ";" body "${body}")
file(CONFIGURE OUTPUT manual_queries.cpp @ONLY
     CONTENT "#undef NDEBUG\n#include <cassert>\n#include <numbers>\n@includes@\nint main() {@body@}\n")

find_package(Eigen3 3.3 REQUIRED NO_MODULE)
add_executable(manual_queries ${CMAKE_CURRENT_BINARY_DIR}/manual_queries.cpp)
impinge_configure(manual_queries)
target_compile_options(manual_queries PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
target_link_libraries(manual_queries PRIVATE impinge::core Eigen3::Eigen)
add_test(NAME manual_queries COMMAND manual_queries)
