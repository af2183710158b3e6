# Bundles the page in viewer/ and compiles it into impinge::clash. All that npm fetches stays in the build folder.

find_program(IMPINGE_NODE NAMES node nodejs REQUIRED DOC "Node.js 18 or later, which bundles the HTML viewer")
find_program(IMPINGE_NPM npm REQUIRED DOC "npm, which fetches three.js and esbuild for the HTML viewer")

block()
  set(source ${PROJECT_SOURCE_DIR}/viewer)
  set(work ${PROJECT_BINARY_DIR}/viewer)
  file(MAKE_DIRECTORY ${work})
  file(GLOB_RECURSE page CONFIGURE_DEPENDS ${source}/src/*)
  list(FILTER page EXCLUDE REGEX /src/checker/)

  add_custom_command(OUTPUT ${work}/fetched COMMENT "Fetching three.js and esbuild" WORKING_DIRECTORY ${work} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy ${source}/package.json ${source}/package-lock.json .
    COMMAND ${IMPINGE_NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
    COMMAND ${CMAKE_COMMAND} -E touch fetched
    DEPENDS ${source}/package-lock.json)
  add_custom_command(OUTPUT ${work}/html_bundle.cpp COMMENT "Bundling the viewer" WORKING_DIRECTORY ${work} VERBATIM
    COMMAND ${IMPINGE_NODE} ${source}/bundle.js html_bundle.cpp
    DEPENDS ${work}/fetched ${source}/bundle.js ${source}/bundling.js ${page})

  # A target of its own keeps generated text away from the tools that read compile_commands.json.
  add_library(impinge_viewer OBJECT ${work}/html_bundle.cpp)
  impinge_configure(impinge_viewer)
  set_target_properties(impinge_viewer PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_sources(impinge_clash PRIVATE $<TARGET_OBJECTS:impinge_viewer>)
endblock()
