find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.12 CONFIG REQUIRED)

pybind11_add_module(impinge_python NO_EXTRAS)
impinge_configure(impinge_python PUBLIC_HEADERS_ONLY)
impinge_add_folders(impinge_python python/native)
# Reading pybind11 takes most of the time of each file, so they are compiled as one in every build.
set_target_properties(impinge_python PROPERTIES OUTPUT_NAME _native UNITY_BUILD ON)
target_compile_definitions(impinge_python PRIVATE IMPINGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(impinge_python PRIVATE impinge::clash impinge::robot_file impinge::scene impinge::threads)

install(TARGETS impinge_python DESTINATION impinge COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS impinge DESTINATION impinge/bin COMPONENT python EXCLUDE_FROM_ALL)
