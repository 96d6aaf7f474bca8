# find_package(grundy) gives the target grundy::grundy, and with COMPONENTS runs also grundy::runs.
include(CMakeFindDependencyMacro)
find_dependency(OpenMP COMPONENTS CXX)
find_dependency(hwy)
find_dependency(fmt)
find_dependency(ZLIB)

find_library(GRUNDY_DEFLATE_LIBRARY deflate)
if(NOT GRUNDY_DEFLATE_LIBRARY)
  set(grundy_FOUND FALSE)
  set(grundy_NOT_FOUND_MESSAGE "grundy needs libdeflate, which was not found")
  return()
endif()

if(NOT TARGET grundy::grundy)
  include(${CMAKE_CURRENT_LIST_DIR}/grundy-targets.cmake)
  set_property(TARGET grundy::grundy APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${GRUNDY_DEFLATE_LIBRARY})
endif()

if(runs IN_LIST grundy_FIND_COMPONENTS AND NOT TARGET grundy::runs)
  if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/grundy-runs-targets.cmake)
    enable_language(C)  # to find HDF5
    find_dependency(HDF5 COMPONENTS C)
    include(${CMAKE_CURRENT_LIST_DIR}/grundy-runs-targets.cmake)
  elseif(grundy_FIND_REQUIRED_runs)
    set(grundy_FOUND FALSE)
    set(grundy_NOT_FOUND_MESSAGE "grundy was installed without runs; build it with -DGRUNDY_RUNS=ON")
  endif()
endif()
