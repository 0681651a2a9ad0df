# The emulator, and programs that link it in place of CUDA's runtime. None of them is installed.
enable_language(CXX)
file(GLOB warpsim_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/warpsim/*.cpp)
add_library(warpsim SHARED ${warpsim_sources})
set_target_properties(warpsim PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)
target_include_directories(warpsim SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_compile_options(warpsim PRIVATE -O3 -march=native -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra
                       $<$<BOOL:${SKERRY_WERROR}>:-Werror>)

function(skerry_emulate target)
  target_link_libraries(${target} PRIVATE ${ARGN} warpsim)
  set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY None)
endfunction()

add_executable(skerry-emulated)
skerry_emulate(skerry-emulated sk_cli sk_gpu)
add_library(libskerry-emulated MODULE $<TARGET_OBJECTS:sk_library>)
set_target_properties(libskerry-emulated PROPERTIES PREFIX "")
skerry_emulate(libskerry-emulated sk_experiment sk_gpu)
add_executable(gpu-report-emulated bare/report.c)
skerry_emulate(gpu-report-emulated sk_experiment sk_gpu)

add_executable(warpsim-selftest cuda/selftest.cu)
set_target_properties(warpsim-selftest PROPERTIES CUDA_STANDARD 17 CUDA_ARCHITECTURES 90)
target_compile_options(warpsim-selftest PRIVATE --no-compress --fmad=false -lineinfo)
skerry_emulate(warpsim-selftest)

# The comparison of backends with the real runtime. jobs/gpu-checks.sh runs it where there is a GPU.
add_executable(gpu-agreement world/test_agreement.c)
target_link_libraries(gpu-agreement PRIVATE sk_test_support sk_gpu)
