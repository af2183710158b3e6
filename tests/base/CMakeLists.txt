impinge_add_tests(base impinge::core)
