impinge_add_tests(clash impinge::clash impinge::scene impinge::threads fmt::fmt nlohmann_json::nlohmann_json)
