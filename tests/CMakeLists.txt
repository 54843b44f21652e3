# Each folder of tests is one Criterion program, build/tests/FOLDER. support/ is shared by all.
find_path(GPUVET_CRITERION_INCLUDE criterion/criterion.h DOC "The folder that holds criterion/")
find_library(GPUVET_CRITERION_LIBRARY criterion DOC "The Criterion library")
if(NOT GPUVET_CRITERION_INCLUDE OR NOT GPUVET_CRITERION_LIBRARY)
  gpuvet_missing(Criterion "Install libcriterion-dev, pass -DGPUVET_CRITERION_INCLUDE=FOLDER -DGPUVET_CRITERION_LIBRARY=FILE")
endif()

# Compiling the tests takes longer than their own code runs.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_include_directories(test_support SYSTEM PUBLIC "${GPUVET_CRITERION_INCLUDE}")
target_link_libraries(test_support PUBLIC gpuvet_host "${GPUVET_CRITERION_LIBRARY}")
target_compile_definitions(test_support PUBLIC _GNU_SOURCE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                                               BUILD_FOLDER="${PROJECT_BINARY_DIR}")

# What support/real.h hands out.
set(GPUVET_REAL_CUDA_11 "" CACHE PATH "A prefix with CUDA 11.8 and cuDNN 8.9 in lib/, for the tests")
set(GPUVET_REAL_CUDA_12 "" CACHE PATH "A prefix with CUDA 12.9 and cuDNN 9.10 in lib/, for the tests")
set(GPUVET_REAL_CUDA_13 "" CACHE PATH "A prefix with CUDA 13.0 and cuDNN 9 in lib/, for the tests")
set(GPUVET_REAL_WINDOWS "" CACHE PATH "NVIDIA's wheels of CUDA 12.9 and cuDNN 9.10 for Windows, unpacked, for the tests")
set(GPUVET_REAL_INTERFACES "" CACHE PATH "The folder that holds headers11/, stubs12/ and stubs13/, for the tests")
list(JOIN nvidia_folders : GPUVET_BUILD_HEADERS)
find_program(GPUVET_POWERSHELL pwsh DOC "PowerShell, for the tests")
find_program(GPUVET_WINE wine DOC "Wine, with wineserver beside it, for the tests")
find_program(GPUVET_CUOBJDUMP cuobjdump DOC "cuobjdump, with nvdisasm beside it, for the tests")
foreach(name GPUVET_CUOBJDUMP GPUVET_REAL_CUDA_11 GPUVET_REAL_CUDA_12 GPUVET_REAL_CUDA_13 GPUVET_NVCC GPUVET_POWERSHELL
             GPUVET_WINE GPUVET_REAL_WINDOWS GPUVET_REAL_INTERFACES GPUVET_BUILD_HEADERS)
  set_property(SOURCE support/real.c APPEND PROPERTY COMPILE_DEFINITIONS "${name}=\"${${name}}\"")
endforeach()

file(GLOB tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.c)
list(TRANSFORM tests REPLACE "/.*" "" OUTPUT_VARIABLE suites)
list(REMOVE_DUPLICATES suites)
foreach(suite IN LISTS suites)
  file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.c)
  add_executable(test_${suite} ${sources})
  target_link_libraries(test_${suite} PRIVATE test_support)
  set_target_properties(test_${suite} PROPERTIES OUTPUT_NAME ${suite})
  add_dependencies(test_${suite} gpuvet)
  add_test(NAME ${suite} COMMAND test_${suite})
endforeach()

add_subdirectory(fuzz/readers fuzz-readers)
add_dependencies(test_fuzz fuzz_readers)

add_library(meddler MODULE hostile/preload/meddler.c)
target_compile_definitions(meddler PRIVATE _GNU_SOURCE)
target_compile_options(meddler PRIVATE -fno-sanitize=all -fvisibility=default)
target_link_options(meddler PRIVATE -fno-sanitize=all)
add_dependencies(test_hostile meddler)

add_executable(compare_experiment ../bench/compare_experiment.c)
target_link_libraries(compare_experiment PRIVATE gpuvet_host)
set_target_properties(compare_experiment PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(test_compare compare_experiment)
