impinge_add_tests(report impinge::clash impinge::scene impinge::threads PNG::PNG pugixml::pugixml PkgConfig::libzip)
