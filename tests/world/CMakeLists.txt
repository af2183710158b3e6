find_package(Threads REQUIRED)

impinge_add_tests(world impinge::core hwy::hwy Threads::Threads)
