find_package(TBB REQUIRED)

impinge_add_library(threads threads)
target_link_libraries(impinge_threads PUBLIC impinge::core PRIVATE TBB::tbb)
# oneTBB's templates pair with atomics inside its library, where ThreadSanitizer cannot look: see thread_pool.cpp.
target_compile_options(impinge_threads PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-sanitize=thread>)
