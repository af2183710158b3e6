find_package(hwy 1.0 REQUIRED)
find_package(Qhull REQUIRED)

impinge_add_library(core base spatial solid shape query world dynamics vehicle)
target_link_libraries(impinge_core PRIVATE hwy::hwy Qhull::qhull_r)
