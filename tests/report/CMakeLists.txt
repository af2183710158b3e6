impinge_add_tests(report impinge::clash impinge::scene impinge::threads fmt::fmt PNG::PNG pugixml::pugixml PkgConfig::libzip)
