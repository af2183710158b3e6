# Defines peer_<name> for each peer that is installed. The conda prefixes stay off CMake's search path, so that the
# library under test is built from the same packages as ever.

function(impinge_add_conda_peer name prefix library)
  add_library(peer_${name} INTERFACE)
  target_include_directories(peer_${name} SYSTEM INTERFACE ${prefix}/include)
  # The peer needs the prefix's own libstdc++, which is newer than the system's.
  target_link_libraries(peer_${name} INTERFACE -L${prefix}/lib ${library} -l:libstdc++.so.6)
  target_link_options(peer_${name} INTERFACE LINKER:-rpath,${prefix}/lib)
endfunction()

if(IMPINGE_JOLT_PREFIX AND EXISTS ${IMPINGE_JOLT_PREFIX}/lib/libJolt.so)
  find_package(Jolt REQUIRED CONFIG PATHS ${IMPINGE_JOLT_PREFIX} NO_DEFAULT_PATH)
  get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  get_target_property(options Jolt::Jolt INTERFACE_COMPILE_OPTIONS)
  # The package holds the Distribution build, which has none of the definitions that depend on the configuration.
  string(GENEX_STRIP "${definitions}" definitions)
  impinge_add_conda_peer(jolt ${IMPINGE_JOLT_PREFIX} Jolt)
  target_compile_definitions(peer_jolt INTERFACE ${definitions} NDEBUG)
  target_compile_options(peer_jolt INTERFACE ${options})
endif()

if(IMPINGE_COAL_PREFIX AND EXISTS ${IMPINGE_COAL_PREFIX}/lib/libcoal.so)
  impinge_add_conda_peer(coal ${IMPINGE_COAL_PREFIX} coal)
  target_include_directories(peer_coal SYSTEM INTERFACE ${IMPINGE_COAL_PREFIX}/include/eigen3)
  file(STRINGS ${IMPINGE_COAL_PREFIX}/lib/pkgconfig/coal.pc flags REGEX "^Cflags:")
  string(REGEX MATCHALL "-D[A-Z_]+(=[0-9]+)?" definitions "${flags}")
  target_compile_options(peer_coal INTERFACE ${definitions})
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(bullet QUIET IMPORTED_TARGET GLOBAL bullet-float64)
if(bullet_FOUND)
  add_library(peer_bullet ALIAS PkgConfig::bullet)
endif()

find_library(IMPINGE_EMBREE_LIBRARY embree3)
if(IMPINGE_EMBREE_LIBRARY)
  add_library(peer_embree INTERFACE)
  target_link_libraries(peer_embree INTERFACE ${IMPINGE_EMBREE_LIBRARY})
endif()
