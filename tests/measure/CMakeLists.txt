impinge_add_tests(measure impinge::clash impinge::threads hwy::hwy)
