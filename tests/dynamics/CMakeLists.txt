find_package(Threads REQUIRED)

impinge_add_tests(dynamics impinge::core hwy::hwy Threads::Threads)
target_sources(test_dynamics PRIVATE ../support/allocations.cpp)
