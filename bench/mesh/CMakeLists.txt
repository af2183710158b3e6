impinge_add_bench(bench_mesh SOURCES ours.cpp)
impinge_add_bench(bench_mesh_coal PEER coal SOURCES coal.cpp)
impinge_add_bench(bench_mesh_embree PEER embree SOURCES embree.cpp)
