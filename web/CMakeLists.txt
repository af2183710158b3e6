# The clash checker as WebAssembly, which `./run web` puts into one page with viewer/src/checker.

# Warnings are errors only under the compilers that docs/install.md names.
set(IMPINGE_WERROR OFF)
add_compile_options(-fwasm-exceptions)
include(${PROJECT_SOURCE_DIR}/cmake/from_source/clash.cmake)

function(impinge_add_web_part name level)
  add_library(${name} OBJECT)
  impinge_configure(${name})
  impinge_add_folders(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name} PRIVATE impinge_sources)
  # Highway 1.0 has no doubles for WebAssembly's vectors.
  target_compile_definitions(${name} PRIVATE HWY_COMPILE_ONLY_EMU128)
  target_compile_options(${name} PRIVATE ${level})
endfunction()

impinge_add_web_part(impinge_geometry -O2
  src/base src/spatial src/solid src/shape src/query src/meshing src/ifc src/clash src/picture)
# Little of a check's time goes to these, and much of the compiler's would.
impinge_add_web_part(impinge_clash -O1
  src/text src/json src/files src/mesh_file src/model src/archive src/load src/rules src/report src/bcf src/page src/job web)
include(${PROJECT_SOURCE_DIR}/cmake/viewer.cmake)

add_executable(engine $<TARGET_OBJECTS:impinge_viewer>)
target_link_libraries(engine PRIVATE impinge_geometry impinge_clash)
set_target_properties(engine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Above -O1 the link runs wasm-opt, of which conda-forge pairs this Emscripten with too old a version.
target_link_options(engine PRIVATE -O1 -fwasm-exceptions --no-entry -sASSERTIONS=0 -sENVIRONMENT=worker
  -sMODULARIZE -sEXPORT_NAME=createEngine -sDYNAMIC_EXECUTION=0 -sEXPORTED_RUNTIME_METHODS=FS
  -sINCOMING_MODULE_JS_API=instantiateWasm -sSTACK_SIZE=8MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB)

file(GLOB_RECURSE page CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/viewer/src/* ${PROJECT_SOURCE_DIR}/examples/plant_room/*.py)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/impinge.html COMMENT "Bundling the page" VERBATIM
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/viewer
  COMMAND python3 -B ${PROJECT_SOURCE_DIR}/examples/plant_room/make.py ../example
  COMMAND ${IMPINGE_NODE} ${PROJECT_SOURCE_DIR}/viewer/bundle_checker.js .. ${IMPINGE_SOURCES} ${EMSCRIPTEN_ROOT_PATH}
          ${PROJECT_VERSION}
  DEPENDS engine ${PROJECT_SOURCE_DIR}/viewer/bundle_checker.js ${page})
add_custom_target(page ALL DEPENDS ${PROJECT_BINARY_DIR}/impinge.html)
