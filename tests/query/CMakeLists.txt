impinge_add_tests(query impinge::core)
target_sources(test_query PRIVATE ../support/allocations.cpp)
