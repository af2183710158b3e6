impinge_add_tests(load impinge::clash impinge::scene impinge::threads)
