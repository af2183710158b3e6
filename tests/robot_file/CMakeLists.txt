impinge_add_tests(robot_file impinge::robot_file impinge::scene)
