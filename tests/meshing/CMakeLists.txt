impinge_add_tests(meshing impinge::clash)
