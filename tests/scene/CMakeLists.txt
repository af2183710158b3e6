impinge_add_tests(scene impinge::scene nlohmann_json::nlohmann_json)
