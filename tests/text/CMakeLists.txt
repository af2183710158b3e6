impinge_add_tests(text impinge::scene)
