# How every target of the project is compiled. All of it is private, so a consumer inherits no flag.

# With PUBLIC_HEADERS_ONLY it sees of the libraries no more than their users do.
function(impinge_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(NOT "PUBLIC_HEADERS_ONLY" IN_LIST ARGN)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  endif()
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON UNITY_BUILD ${IMPINGE_UNITY} UNITY_BUILD_MODE GROUP)
  target_compile_definitions(${target} PRIVATE $<$<BOOL:${IMPINGE_ASSERTIONS}>:IMPINGE_ASSERTIONS>)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # A fused multiply-add would make the last bit depend on the processor.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno $<$<NOT:$<PLATFORM_ID:Emscripten>>:-fno-semantic-interposition>
      -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers $<$<BOOL:${IMPINGE_WERROR}>:-Werror>)
  endif()
  # GCC's stack on Windows is not aligned for the AVX registers that it spills there (its bug 54412).
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
  # With UBSan's checks in them, the kernels' forced inlining makes functions that take clang many minutes each.
  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  if("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" MATCHES "-fsanitize=[^ ]*undefined")
    target_compile_definitions(${target} PRIVATE always_inline=unused)
  endif()
endfunction()

# Adds the sources under each folder. Vector kernels (*_kernels.cpp) include themselves once per target, so they
# cannot share a translation unit.
function(impinge_add_folders target)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    list(FILTER sources EXCLUDE REGEX "_kernels\\.cpp$")
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Defines impinge::<name> from the given folders of src/.
function(impinge_add_library name)
  add_library(impinge_${name})
  add_library(impinge::${name} ALIAS impinge_${name})
  impinge_configure(impinge_${name})
  list(TRANSFORM ARGN PREPEND src/)
  impinge_add_folders(impinge_${name} ${ARGN})
  target_include_directories(impinge_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(impinge_${name} PROPERTIES
    WINDOWS_EXPORT_ALL_SYMBOLS ON EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endfunction()
