impinge_add_tests(shape impinge::core)
