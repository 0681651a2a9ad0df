cmake_minimum_required(VERSION 3.21)
file(STRINGS src/core/version.h version_line REGEX "define SK_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(skerry VERSION ${version} LANGUAGES C)

option(SKERRY_CUDA "Build the cuda backend if nvcc is found" ON)
option(SKERRY_TESTS "Build the tests" OFF)
option(SKERRY_WERROR "Treat warnings as errors" OFF)
option(SKERRY_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The same objects make the program and libskerry, which shows only the names of skerry.h.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

include(cmake/Dependencies.cmake)
include(cmake/Flags.cmake)
include(cmake/Parts.cmake)

# A folder's C files make one library.
function(skerry_layer name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(sk_${name} STATIC ${sources})
  target_link_libraries(sk_${name} PUBLIC sk_flags ${ARGN})
endfunction()

# Builds files into a target, as a table of sk_embedded.
function(skerry_embed target table)
  set(source ${PROJECT_BINARY_DIR}/generated/${table}.c)
  add_custom_command(OUTPUT ${source} DEPENDS ${ARGN} cmake/Embed.cmake VERBATIM COMMAND ${CMAKE_COMMAND}
    "-DFILES=${ARGN}" -DTABLE=${table} -DOUTPUT=${source} -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  target_sources(${target} PRIVATE ${source})
endfunction()

skerry_layer(core src/core m OpenMP::OpenMP_C)
skerry_layer(config src/config sk_core cjson)
skerry_layer(brain src/brain sk_config)
skerry_layer(world src/world sk_brain)
target_link_libraries(sk_config PUBLIC sk_world) # a config is read by the table of parts
skerry_layer(task src/task sk_brain)
skerry_outside_parts(task SK_TASK)
target_link_libraries(sk_config PUBLIC sk_task) # and by the table of tasks
include(cmake/Cpu.cmake)
skerry_layer(evolve src/evolve sk_brain)
skerry_layer(optimiser src/optimiser sk_evolve sk_world)
skerry_outside_parts(optimiser SK_OPTIMISER)
target_link_libraries(sk_config PUBLIC sk_optimiser) # and by the table of optimisers
skerry_layer(island src/island sk_optimiser sk_task)
skerry_layer(run src/run sk_island)
skerry_layer(mpi mpi sk_run MPI::MPI_C)
skerry_layer(io io sk_mpi hdf5)
skerry_layer(forecast src/forecast sk_io)
skerry_layer(experiment src/experiment sk_io sk_cpu)
include(cmake/Stamp.cmake)
include(cmake/Cuda.cmake)
include(cmake/Library.cmake)

# Each file in src/cli/commands is a command.
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/commands/*.c)
list(TRANSFORM command_sources REPLACE ".*/(.*)\\.c$" "COMMAND(\\1)\n" OUTPUT_VARIABLE commands)
list(JOIN commands "" commands)
file(CONFIGURE OUTPUT generated/commands.inc CONTENT "${commands}")
add_library(sk_cli OBJECT ${cli_sources} ${command_sources})
file(GLOB shapes CONFIGURE_DEPENDS configs/shapes/*.json)
skerry_embed(sk_cli sk_bench_shapes ${shapes})
target_include_directories(sk_cli PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(sk_cli PUBLIC sk_library sk_forecast sk_experiment)
target_sources(sk_cli INTERFACE $<TARGET_OBJECTS:sk_library>) # ahead of whichever cuda backend is linked
include(cmake/View.cmake)

add_executable(skerry)
target_link_libraries(skerry PRIVATE sk_cli sk_gpu)

include(cmake/Install.cmake)

if(SKERRY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
