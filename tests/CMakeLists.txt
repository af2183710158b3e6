set(IMPINGE_TEST_FOLDERS * CACHE STRING "The folders of tests/ to build; those of the core need no other library")
if(IMPINGE_SOURCES)
  impinge_from_source(GTest::gtest_main googletest INCLUDE googletest googletest/include
    SOURCES googletest/src/gtest-all.cc googletest/src/gtest_main.cc)
  target_compile_options(googletest PRIVATE -O0)
else()
  find_package(GTest REQUIRED)
endif()

# One program per folder, test_<folder>, linked to the given libraries.
function(impinge_add_tests folder)
  add_executable(test_${folder})
  impinge_configure(test_${folder})
  impinge_add_folders(test_${folder} tests/${folder})
  target_include_directories(test_${folder} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_${folder} PRIVATE IMPINGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Test bodies gain little from the optimiser, which would double the build's time.
  target_compile_options(test_${folder} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
  target_link_libraries(test_${folder} PRIVATE GTest::gtest_main ${ARGN})
  add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

list(TRANSFORM IMPINGE_TEST_FOLDERS APPEND /CMakeLists.txt OUTPUT_VARIABLE patterns)
file(GLOB suites CONFIGURE_DEPENDS ${patterns})
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
