impinge_add_tests(clash impinge::clash impinge::scene impinge::threads)
