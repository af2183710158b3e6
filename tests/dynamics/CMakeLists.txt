impinge_add_tests(dynamics impinge::core impinge::threads hwy::hwy)
