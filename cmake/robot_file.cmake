find_package(assimp REQUIRED)
find_package(pugixml REQUIRED)

impinge_add_library(robot_file robot_file)
target_link_libraries(impinge_robot_file PUBLIC impinge::core PRIVATE impinge::scene assimp::assimp pugixml::pugixml)
