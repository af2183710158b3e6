find_package(Threads REQUIRED)

impinge_add_tests(world impinge::core Threads::Threads)
