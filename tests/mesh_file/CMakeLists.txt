impinge_add_tests(mesh_file impinge::scene)
