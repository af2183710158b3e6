impinge_add_tests(files impinge::scene)
