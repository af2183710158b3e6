impinge_add_tests(spatial impinge::core hwy::hwy)
