impinge_add_tests(world impinge::core impinge::threads)
