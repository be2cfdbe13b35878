# Two components: `production`, which needs no other package, and `tuner`. An install may be moved.

include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Tunewright")
# The tool finds its specs at ../share/tunewright/configs from itself.
set(data_folder share/tunewright)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME production)
install(TARGETS tunewright_cache tunewright_cache_shared tunewright_kernels EXPORT TunewrightTargets)
install(EXPORT TunewrightTargets NAMESPACE Tunewright:: DESTINATION "${package_folder}")
install(DIRECTORY tuner/cache/include/ TYPE INCLUDE)
install(DIRECTORY kernels DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/tunewright"
  PATTERN CMakeLists.txt EXCLUDE)
install(FILES LICENSE README.md TYPE DOC)

# Every later release serves a program that asks for an earlier one.
write_basic_package_version_file(TunewrightConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/TunewrightConfig.cmake cmake/TunewrightTunings.cmake cmake/TunewrightCheck.cmake
  "${PROJECT_BINARY_DIR}/TunewrightConfigVersion.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH prefix_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
list(TRANSFORM TUNEWRIGHT_CXX_RUNTIME PREPEND "-l" OUTPUT_VARIABLE private_libraries)
list(JOIN private_libraries " " private_libraries)
configure_file(cmake/tunewright.pc.in tunewright.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/tunewright.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(TUNEWRIGHT_TUNER)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tuner)
  # Such as a conda environment's, where the loader does not look.
  set_target_properties(tunewright PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS tunewright EXPORT TunewrightToolTargets)
  if(TARGET tunewright-mpi)
    install(TARGETS tunewright-mpi)
  endif()
  install(EXPORT TunewrightToolTargets NAMESPACE Tunewright:: DESTINATION "${package_folder}")
  install(DIRECTORY configs examples DESTINATION "${data_folder}")
  install(DIRECTORY docs TYPE DOC)
  # The specs name their sources as ../kernels, and must tune the very headers that are included.
  file(RELATIVE_PATH kernels_from_data "${CMAKE_INSTALL_PREFIX}/${data_folder}"
    "${CMAKE_INSTALL_FULL_INCLUDEDIR}/tunewright/kernels")
  if(SKBUILD)
    install(TARGETS tunewright_python LIBRARY DESTINATION .)
    # A wheel cannot hold links.
    install(DIRECTORY kernels DESTINATION "${data_folder}" PATTERN CMakeLists.txt EXCLUDE)
    install(CODE "include(\"${PROJECT_SOURCE_DIR}/cmake/CarryLibraries.cmake\")
      tunewright_carry_libraries(\"\${CMAKE_INSTALL_PREFIX}\" \"$<TARGET_FILE:tunewright>\")")
  else()
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/links")
    file(CREATE_LINK "${kernels_from_data}" "${PROJECT_BINARY_DIR}/links/kernels" SYMBOLIC)
    install(DIRECTORY "${PROJECT_BINARY_DIR}/links/" DESTINATION "${data_folder}")
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME "tunewright-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  if(NOT TUNEWRIGHT_TUNER)
    string(APPEND CPACK_PACKAGE_FILE_NAME -production)
  endif()
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/CarryLibraries.cmake")
  set(CPACK_TUNEWRIGHT_BUILT_TOOL "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/tunewright")
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_PACKAGE_FILE_NAME "tunewright-${PROJECT_VERSION}")
  set(CPACK_VERBATIM_VARIABLES ON)
  string(REGEX REPLACE "[][+.*()^$?|]" "\\\\\\0" root "${PROJECT_SOURCE_DIR}")
  set(CPACK_SOURCE_IGNORE_FILES "^${root}/(build|\\.git)(/|$)")
  include(CPack)
endif()
