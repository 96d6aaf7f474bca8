find_package(CLI11 2.1 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(grundy_driver STATIC ${sources})
group_by_folder(grundy_driver "commands|terminal|top")
target_link_libraries(grundy_driver PUBLIC grundy_runs CLI11::CLI11)

# The driver has no long loop. CLI11 is slow to optimise, and so is all code with the sanitizers' checks.
target_compile_options(grundy_driver PRIVATE $<IF:$<BOOL:${GRUNDY_SANITIZE}>,-O0,-O1>)
# The linker takes the first copy of a template for the whole program. At -O0, this file's would slow every string.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS $<IF:$<BOOL:${GRUNDY_SANITIZE}>,-O0,-Og>)

add_executable(grundy main.cpp)
target_link_libraries(grundy PRIVATE grundy_driver)
set_target_properties(grundy PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
