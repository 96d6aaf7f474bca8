find_package(GTest)
if(NOT GTest_FOUND)
  message(STATUS "GoogleTest was not found: the tests are left out")
  return()
endif()

# The sanitizers take ten times as long, so they leave out the longest tests, whose code shorter ones run too, and the
# tests of scripts. Every other build runs them all.
if(GRUNDY_SANITIZE)
  string(JOIN ":" filter --gtest_filter=-*ThreeDigitCode* Agreement.RandomLongerCodes Agreement.Every*Target*
         Agreement.ConditionsOnSplits* Rollback.* Batches.* Resume.FromAnyHeap* Witnesser.RefusesAHeapThatLacks*
         GeneralEngine.GamesWithASparseSpace* Window.TheEnginesRecords* Window.ProvesPublishedPeriods* Games.ANearPeriod*
         Faults.AWindowThatMovesOn* FailedAllocation.SavesWhatIsProved* Waking.TheHeapIs* Waking.AWindowProof*
         LateRareHeaps.WithNoStore*)
  string(JOIN " or " long_tests selftest extended_moved_and_switched sample_that_is_streamed would_take_days
         full_check_stops_and_resumes holds_the_whole_run resumes_and_then_leaves without_end record_from_before_an_extension readme_reproduces_the_data)
  set(pytest_filter -k "not (${long_tests}) and not under_ulimit")  # ASan reserves terabytes of address space
endif()

# One program for each folder of *_test.cpp files. The tests' own code is not worth optimising.
function(add_test_folder folder library)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(sources)
    add_executable(${folder}_tests ${sources})
    group_by_folder(${folder}_tests)
    target_compile_options(${folder}_tests PRIVATE -O0)
    target_compile_definitions(${folder}_tests PRIVATE GRUNDY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${folder}_tests PRIVATE ${library} GTest::gtest_main)
    add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1 ${filter})
  endif()
endfunction()

# See planted/wrap.h.
function(wrap_symbols_of target file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} source)
  string(REGEX MATCHALL "_ZNK?6grundy[A-Za-z0-9_]+" symbols "${source}")
  list(TRANSFORM symbols PREPEND "LINKER:--wrap=")
  target_link_options(${target} PRIVATE ${symbols})
endfunction()

foreach(folder support rules mex sequence period play check)
  add_test_folder(${folder} grundy_kernels)
endforeach()

# For the test of the vector helpers, which is compiled for the same targets as the kernels.
target_compile_definitions(support_tests PRIVATE $<TARGET_PROPERTY:grundy_kernels,COMPILE_DEFINITIONS>)

add_subdirectory(examples)

if(TARGET grundy_runs)
  add_test_folder(workflow grundy_runs)
  if(GRUNDY_FUZZ)
    add_executable(readers_fuzzer fuzz/readers_fuzzer.cpp)
    target_link_options(readers_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    add_library(readers_fuzzer OBJECT fuzz/readers_fuzzer.cpp)
    target_compile_options(readers_fuzzer PRIVATE -O0)
  endif()
  target_link_libraries(readers_fuzzer PRIVATE grundy_runs)
endif()

if(GRUNDY_PROGRAM)
  add_test_folder(planted grundy_driver)

  wrap_symbols_of(planted_tests planted/kernels_test.cpp)

  # The program as users meet it: one test for each pytest file.
  file(GLOB scripts CONFIGURE_DEPENDS driver/commands/test_*.py)
  if(GRUNDY_SANITIZE)
    list(FILTER scripts EXCLUDE REGEX "/test_(report|reproduce|slurm_scripts|speed_up)\\.py$")
  endif()
  foreach(script ${scripts})
    get_filename_component(name ${script} NAME_WE)
    add_test(NAME ${name} COMMAND ${GRUNDY_PYTHON} -B -m pytest -q -p no:cacheprovider ${pytest_filter} ${script})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "GRUNDY_MPIEXEC=${GRUNDY_MPIEXEC};GRUNDY=$<TARGET_FILE:grundy>")
  endforeach()

  if(TARGET _core)
    add_test(NAME python COMMAND ${GRUNDY_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
    set_tests_properties(python PROPERTIES COST 100
                         ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;GRUNDY=$<TARGET_FILE:grundy>")
  endif()

  # The longest start first, so that none runs alone at the end.
  set_tests_properties(sequence mex workflow planted test_run test_verify test_forged_waypoints PROPERTIES COST 100)
endif()

find_package(benchmark QUIET)
file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*.cpp)
if(benchmark_FOUND AND TARGET grundy_runs AND NOT GRUNDY_SANITIZE)
  add_executable(grundy_benchmarks ${benchmarks})
  target_link_libraries(grundy_benchmarks PRIVATE grundy_runs benchmark::benchmark)
  wrap_symbols_of(grundy_benchmarks benchmarks/serial_share.cpp)
  target_compile_definitions(grundy_benchmarks PRIVATE GRUNDY_BENCHMARK_RUNS="${PROJECT_BINARY_DIR}/benchmark-runs")
  set_target_properties(grundy_benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
