impinge_add_tests(measure impinge::clash)
