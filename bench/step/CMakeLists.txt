impinge_add_bench(bench_step SOURCES ours.cpp workloads.cpp LIBRARIES impinge::threads)
impinge_add_bench(bench_step_jolt PEER jolt SOURCES jolt.cpp workloads.cpp)
