# find_package(grundy) gives the target grundy::grundy.
include(CMakeFindDependencyMacro)
find_dependency(OpenMP COMPONENTS CXX)
find_dependency(hwy)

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
