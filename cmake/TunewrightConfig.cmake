include("${CMAKE_CURRENT_LIST_DIR}/TunewrightTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TunewrightToolTargets.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/TunewrightTunings.cmake")

foreach(component IN LISTS Tunewright_FIND_COMPONENTS)
  set(Tunewright_${component}_FOUND OFF)
  if(TARGET Tunewright::${component})
    set(Tunewright_${component}_FOUND ON)
  elseif(Tunewright_FIND_REQUIRED_${component})
    set(Tunewright_FOUND OFF)
    set(Tunewright_NOT_FOUND_MESSAGE "This Tunewright has no '${component}'. A whole one has "
      "cache, cache_static, kernels and tunewright.")
  endif()
endforeach()
