impinge_add_tests(clash impinge::clash impinge::scene impinge::threads nlohmann_json::nlohmann_json)
