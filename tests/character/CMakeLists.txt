impinge_add_tests(character impinge::core)
