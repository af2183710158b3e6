impinge_add_tests(scene impinge::scene impinge::threads nlohmann_json::nlohmann_json)
