impinge_add_bench(bench_read SOURCES ours.cpp LIBRARIES impinge::clash)
