find_package(absl REQUIRED)
find_package(date REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(utf8cpp REQUIRED)

impinge_add_library(scene text json files mesh_file scene)
target_link_libraries(impinge_scene PUBLIC impinge::core
  PRIVATE absl::strings date::date FastFloat::fast_float fmt::fmt nlohmann_json::nlohmann_json utf8cpp)
