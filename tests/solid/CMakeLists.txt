impinge_add_tests(solid impinge::core)
