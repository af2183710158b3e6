set(workloads workloads.cpp ragdolls.cpp rollback.cpp)
impinge_add_bench(bench_step SOURCES ours.cpp ${workloads} LIBRARIES impinge::threads)
impinge_add_bench(bench_step_jolt PEER jolt SOURCES jolt.cpp ${workloads})
