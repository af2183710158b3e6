impinge_add_tests(vehicle impinge::core)
