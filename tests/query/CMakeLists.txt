impinge_add_tests(query impinge::core)
