# Each example is also a test: it must run, and print what is given here.
function(impinge_add_example path expected)
  cmake_path(GET path FILENAME name)
  add_executable(example_${name} ${path}.cpp)
  impinge_configure(example_${name})
  target_link_libraries(example_${name} PRIVATE impinge::core ${ARGN})
  add_test(NAME example_${name} COMMAND example_${name})
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

impinge_add_example(stack "z = 4\\.5 m, the stack stands on 4 points, and 0 bodies are awake")
impinge_add_example(sensor "15: the crate enters.*26: the crate leaves.*36: the beam is broken at 2\\.55 m")
impinge_add_example(character "the hero stands at x = 20 m, and was in the air for 0 steps" impinge::clash impinge::scene)
impinge_add_example(pile_up "[1-9][0-9]* hard knocks, and no overlap left deeper than 0\\.000 m")
impinge_add_example(ragdoll "its hips lie 0\\.[0-9] m high, no joint opened by over 0\\.[0-5] mm, and 0 bodies are awake"
                    impinge::clash impinge::scene)
impinge_add_example(car "the car reached 1[01] m/s, and stands upright at .* with 0 bodies awake" impinge::clash impinge::scene)
impinge_add_example(arm "the hand rests at z = -1\\.150 m")

if(TARGET impinge::clash AND TARGET impinge::robot_file)
  impinge_add_example(robot/grip "the mug is 0\\.2(49|50) m above the table, and leans by 0\\.[0-9] degrees")
  target_link_libraries(example_grip PRIVATE impinge::clash impinge::scene impinge::robot_file)
  target_compile_definitions(example_grip PRIVATE EXAMPLES="${CMAKE_CURRENT_SOURCE_DIR}")
endif()
