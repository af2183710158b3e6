impinge_add_tests(ifc_geometry impinge::clash impinge::threads)
