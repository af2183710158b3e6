impinge_add_bench(bench_python_loop SOURCES loop.cpp)
