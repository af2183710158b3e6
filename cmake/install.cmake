# What `cmake --install` and CPack put in place: the components `library` and `program`.

option(IMPINGE_INSTALL "Add the rules that install Impinge" ${PROJECT_IS_TOP_LEVEL})
if(NOT IMPINGE_INSTALL OR SKBUILD)
  return()
endif()

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/impinge)

# Each library has an export file of its own, so that a consumer needs only what its components need.
foreach(name core threads scene clash robot_file)
  if(TARGET impinge_${name})
    install(TARGETS impinge_${name} EXPORT impinge-${name} COMPONENT library)
    install(EXPORT impinge-${name} NAMESPACE impinge:: DESTINATION ${package_dir} COMPONENT library)
    set_property(TARGET impinge_${name} APPEND PROPERTY INSTALL_RPATH $ORIGIN)
  endif()
endforeach()
install(DIRECTORY include/impinge TYPE INCLUDE COMPONENT library)

get_target_property(impinge_library_type impinge_core TYPE)
configure_file(packaging/impinge-config.cmake.in package/impinge-config.cmake @ONLY)
write_basic_package_version_file(package/impinge-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir} COMPONENT library)

if(NOT TARGET impinge)
  return()
endif()

install(TARGETS impinge COMPONENT program)
if(BUILD_SHARED_LIBS)
  file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET impinge APPEND PROPERTY INSTALL_RPATH $ORIGIN/${libraries})
endif()

set(data ${CMAKE_INSTALL_DATADIR})
install(FILES packaging/completions/impinge.bash DESTINATION ${data}/bash-completion/completions RENAME impinge
        COMPONENT program)
install(FILES packaging/completions/impinge.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _impinge
        COMPONENT program)
install(FILES packaging/completions/impinge.fish DESTINATION ${data}/fish/vendor_completions.d COMPONENT program)
install(FILES LICENSE TYPE DOC RENAME copyright COMPONENT program)
install(DIRECTORY docs/ TYPE DOC COMPONENT program OPTIONAL)

if(NOT CMAKE_CROSSCOMPILING)
  set(manual ${PROJECT_BINARY_DIR}/impinge.1.gz)
  add_custom_command(OUTPUT ${manual} COMMENT "Writing the manual page" VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:impinge> -DVERSION=${PROJECT_VERSION}
            -DOUTPUT=${PROJECT_BINARY_DIR}/impinge.1 -P ${PROJECT_SOURCE_DIR}/packaging/manual.cmake
    DEPENDS impinge packaging/manual.cmake packaging/impinge.1.in)
  add_custom_target(impinge_manual ALL DEPENDS ${manual})
  install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(packaging/debian.cmake)
endif()
