impinge_add_tests(character impinge::scene)
