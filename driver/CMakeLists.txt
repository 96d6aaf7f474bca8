find_package(HDF5 1.10 REQUIRED COMPONENTS C)
find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(OpenSSL 1.1 REQUIRED COMPONENTS Crypto)
find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../kernels/runs/*.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(grundy_driver STATIC ${sources})
group_by_folder(grundy_driver)
target_compile_definitions(grundy_driver PUBLIC GRUNDY_VERSION="${PROJECT_VERSION}")
target_link_libraries(grundy_driver PUBLIC grundy_kernels HDF5::HDF5 CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_libraries(grundy_driver PRIVATE OpenSSL::Crypto ZLIB::ZLIB Iconv::Iconv)

option(GRUNDY_MPI "Let survey and verify run on several nodes, if MPI is found" ON)
if(GRUNDY_MPI)
  find_package(MPI COMPONENTS C)
endif()
set(GRUNDY_MPIEXEC "" PARENT_SCOPE)  # for the tests
if(GRUNDY_MPI AND MPI_C_FOUND)
  set(GRUNDY_MPIEXEC "${MPIEXEC_EXECUTABLE}" PARENT_SCOPE)
  set_source_files_properties(../kernels/runs/cluster/mpi_link.cpp PROPERTIES
                              COMPILE_DEFINITIONS "GRUNDY_HAS_MPI;OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX")
  target_link_libraries(grundy_driver PRIVATE MPI::MPI_C)
endif()

# CLI11 is slow to optimise, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(grundy main.cpp)
target_link_libraries(grundy PRIVATE grundy_driver)
set_target_properties(grundy PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
