add_library(bench_pair_workloads STATIC workloads.cpp)
impinge_configure(bench_pair_workloads)
target_link_libraries(bench_pair_workloads PUBLIC bench_support)

impinge_add_bench(bench_pair SOURCES ours.cpp LIBRARIES bench_pair_workloads)
foreach(peer bullet coal jolt)
  impinge_add_bench(bench_pair_${peer} PEER ${peer} SOURCES ${peer}.cpp LIBRARIES bench_pair_workloads)
endforeach()
