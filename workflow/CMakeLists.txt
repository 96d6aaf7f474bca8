find_package(HDF5 1.10.2 REQUIRED COMPONENTS C)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(OpenSSL 1.1 REQUIRED COMPONENTS Crypto)
find_package(ICU 60 REQUIRED COMPONENTS uc)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(grundy_runs STATIC ${sources})
# Every unit compiles the templates of fmt and of the JSON library again, so there are only four.
group_by_folder(grundy_runs "system|store|run" "cluster|verify" "text|survey|top")
target_compile_definitions(grundy_runs PUBLIC $<BUILD_INTERFACE:GRUNDY_VERSION="${PROJECT_VERSION}">)
target_link_libraries(grundy_runs PUBLIC grundy_kernels $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# The public header leads only to the first two units, so an installed library needs HDF5 and none of the others. For
# that, its source must share an object with no other, and neither may the one that leads to MPI.
set_source_files_properties(run.cpp cluster/launch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(grundy_runs PRIVATE HDF5::HDF5 "$<BUILD_INTERFACE:OpenSSL::Crypto;ICU::uc>")
set_target_properties(grundy_runs PROPERTIES EXPORT_NAME runs)
add_library(grundy::runs ALIAS grundy_runs)

# With the sanitizers' checks, optimising takes longer than it saves the tests.
if(GRUNDY_SANITIZE)
  target_compile_options(grundy_runs PRIVATE -O0)
endif()

option(GRUNDY_MPI "Let run, survey and verify work on several nodes, if MPI is found" ON)
if(GRUNDY_MPI)
  find_package(MPI COMPONENTS C)
endif()
set(GRUNDY_MPIEXEC "" PARENT_SCOPE)  # for the tests
if(GRUNDY_MPI AND MPI_C_FOUND)
  set(GRUNDY_MPIEXEC "${MPIEXEC_EXECUTABLE}" PARENT_SCOPE)
  set_source_files_properties(cluster/mpi_link.cpp PROPERTIES
                              COMPILE_DEFINITIONS "GRUNDY_HAS_MPI;OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX")
  target_link_libraries(grundy_runs PRIVATE $<BUILD_INTERFACE:MPI::MPI_C>)
endif()
