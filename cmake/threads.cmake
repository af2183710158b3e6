find_package(TBB REQUIRED)

impinge_add_library(threads threads)
target_link_libraries(impinge_threads PUBLIC impinge::core PRIVATE TBB::tbb)
