find_package(Threads REQUIRED)

impinge_add_tests(robot impinge::core Threads::Threads)
