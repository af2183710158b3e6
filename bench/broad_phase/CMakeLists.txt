impinge_add_bench(bench_broad_phase SOURCES ours.cpp)
impinge_add_bench(bench_broad_phase_jolt PEER jolt SOURCES jolt.cpp)
impinge_add_bench(bench_broad_phase_coal PEER coal SOURCES coal.cpp)
