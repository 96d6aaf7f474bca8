# The examples of docs/library.md. scripts/check-package also builds this folder as an outside project.
cmake_minimum_required(VERSION 3.20)
project(grundy_examples LANGUAGES CXX)

if(GRUNDY_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(grundy GIT_REPOSITORY ${GRUNDY_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(grundy)
elseif(NOT TARGET grundy::grundy)
  find_package(grundy 0.1 REQUIRED)
endif()

foreach(example print_values play_kayles subtract_a_square)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE grundy::grundy)
endforeach()
