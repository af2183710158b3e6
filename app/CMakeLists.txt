find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(impinge)
impinge_configure(impinge PUBLIC_HEADERS_ONLY)
impinge_add_folders(impinge app)
target_compile_definitions(impinge PRIVATE IMPINGE_VERSION="${PROJECT_VERSION}")
# The program only parses flags and prints; optimising CLI11 would be the slowest step of the build.
target_compile_options(impinge PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
target_link_libraries(impinge PRIVATE
  impinge::clash impinge::robot_file impinge::scene impinge::threads CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
