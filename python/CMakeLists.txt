# scikit-build names its interpreter in PYTHON_EXECUTABLE.
if(SKBUILD)
  set(GRUNDY_PYTHON ${PYTHON_EXECUTABLE})
endif()
set(Python_EXECUTABLE ${GRUNDY_PYTHON})
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  find_package(pybind11 2.10 QUIET CONFIG)
endif()
if(NOT pybind11_FOUND)
  if(SKBUILD)
    message(FATAL_ERROR "The Python package needs Python's headers and pybind11 2.10 or later")
  endif()
  message(STATUS "Python's headers or pybind11 were not found: the Python package is left out")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${sources})
group_by_folder(_core)
# The bindings have no loop, and pybind11 is slow to optimise. At -O0 a short call would take twice as long.
target_compile_options(_core PRIVATE $<IF:$<BOOL:${GRUNDY_SANITIZE}>,-O0,-Og>)
target_link_libraries(_core PRIVATE grundy_runs)
# The module shows Python one symbol, and loads no library that it does not call, such as MPI.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)

if(SKBUILD)
  # Libraries from conda or a module stay in reach.
  set_target_properties(_core grundy PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS _core DESTINATION python/grundy)
  install(TARGETS grundy DESTINATION bin)
  return()
endif()

# This folder of the build can stand in PYTHONPATH.
set(package ${CMAKE_CURRENT_BINARY_DIR}/grundy)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/grundy grundy/*)
foreach(entry ${entries})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/grundy/${entry} ${package}/${entry} SYMBOLIC)
endforeach()
