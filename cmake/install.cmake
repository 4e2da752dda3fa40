# What `cmake --install` and the packages hold. Every path in it is relative, so the tree can be moved.

include(CMakePackageConfigHelpers)
set(staged ${PROJECT_BINARY_DIR}/packaging)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/llspv)

install(TARGETS ${llspv_targets} EXPORT llspv)
install(FILES include/llspv.h TYPE INCLUDE)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

install(EXPORT llspv NAMESPACE llspv:: FILE llspv-targets.cmake DESTINATION ${cmake_folder})
write_basic_package_version_file(${staged}/llspv-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES packaging/llspv-config.cmake ${staged}/llspv-config-version.cmake cmake/llspv-add-module.cmake
        DESTINATION ${cmake_folder})

file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(packaging/llspv.pc.in ${staged}/llspv.pc @ONLY)
install(FILES ${staged}/llspv.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(LLSPV_COMMAND)
  file(RELATIVE_PATH command ${CMAKE_INSTALL_FULL_LIBEXECDIR}/llspv ${CMAKE_INSTALL_FULL_BINDIR}/llspv)
  file(MAKE_DIRECTORY ${staged}/names)
  foreach(name ${llspv_other_names})
    file(CREATE_LINK ${command} ${staged}/names/${name} SYMBOLIC)
  endforeach()
  install(DIRECTORY ${staged}/names/ DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/llspv)
  install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME llspv)
  install(FILES packaging/completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _llspv)

  # The manual's list of flags comes from the table that the command parses with.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/cli/flag.def)
  file(READ src/cli/flag.def rows)
  string(REGEX REPLACE "FLAG\\((ALL|NATIVE[^,]*), \"([^\"]*)\", \"([^\"]*)\", \"([^\n]+)\", [A-Z][^\n]*"
                       ".TP\n.B --\\2\\3\n\\4." rows "${rows}")
  string(REGEX REPLACE "((FLAG|IGNORED|REFUSED)\\(|//|#undef)[^\n]*" "" rows "${rows}")
  string(REGEX REPLACE "\n+" "\n" rows "${rows}")
  string(REGEX REPLACE "--([a-z])(=|\n)" "-\\1 \\2" rows "${rows}")
  string(REPLACE " =" " " rows "${rows}")
  string(REPLACE "\\\"" "\"" rows "${rows}")
  string(REPLACE "-" "\\-" rows "${rows}")
  string(STRIP "${rows}" manual_flags)
  configure_file(packaging/llspv.1.in ${staged}/llspv.1 @ONLY)
  install(FILES ${staged}/llspv.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The llspv developers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
include(CPack)
