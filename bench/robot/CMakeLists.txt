if(TARGET impinge::robot_file)
  impinge_add_bench(bench_robot SOURCES ours.cpp LIBRARIES impinge::robot_file)
endif()
