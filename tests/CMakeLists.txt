# tests/FOLDER/test_NAME.c is a Check program and tests/FOLDER/test_NAME.py a pytest file. Either
# becomes the CTest test FOLDER.NAME. Those labelled "sanitize" also run under the sanitizers in CI.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
if(SKERRY_VIEW)
  set(browser chromium chromedriver)
  set(browser_modules PIL selenium)
endif()
foreach(program h5dump octave-cli gnuplot ffmpeg man dpkg-shlibdeps file git ${browser})
  find_program(path_of_${program} ${program} REQUIRED)
endforeach()

find_file(german_locale de_DE PATHS /usr/share/i18n/locales REQUIRED)

# The first Python that has the test modules, which may not be the first on the PATH.
set(modules dendropy h5py ipykernel matplotlib mkdocs mkdocstrings_handlers mpi4py nbclient networkx onnx pandas pip pymdownx pytest scipy setuptools tqdm wheel ${browser_modules})
set(finds_all "import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))")
foreach(python ${SKERRY_PYTHON} /usr/bin/python3 python3)
  execute_process(COMMAND ${python} -c "${finds_all}" ${modules} RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(NOT failed)
    set(test_python ${python})
    break()
  endif()
endforeach()
if(NOT test_python)
  list(JOIN modules ", " modules)
  message(FATAL_ERROR "The tests need a Python with ${modules}. SKERRY_PYTHON can name one.")
endif()

if(SKERRY_VIEW AND NOT has_microhttpd)
  message(FATAL_ERROR "The tests need libmicrohttpd. SKERRY_VIEW=OFF leaves the viewer and its tests out.")
endif()

file(CONFIGURE OUTPUT has-emulator CONTENT ${has_cuda})
if(has_cuda)
  include(cuda/Warpsim.cmake)
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.c fuzz/targets.c)
skerry_kernels(sk_wide wide 16 ${avx2_flags} -O1)
add_library(sk_test_support STATIC ${support} $<TARGET_OBJECTS:sk_wide>)
target_include_directories(sk_test_support PUBLIC .)
target_compile_definitions(sk_test_support PUBLIC SK_ROOT="${PROJECT_SOURCE_DIR}" SK_HAS_CUDA=${has_cuda})
target_link_libraries(sk_test_support PUBLIC PkgConfig::CHECK $<TARGET_PROPERTY:sk_cli,LINK_LIBRARIES>)
add_executable(random-parts support/tools/random_parts.c)
target_link_libraries(random-parts PRIVATE sk_test_support)
add_executable(thrifty EXCLUDE_FROM_ALL ../examples/thrifty.c) # for the linter; install.install builds it
target_include_directories(thrifty PRIVATE ../include)
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.c) # fuzz/run.sh builds it, with clang
target_link_libraries(fuzzer PRIVATE sk_test_support sk_gpu -fsanitize=fuzzer)

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c */test_*.py)
if(NOT SKERRY_VIEW)
  list(FILTER tests EXCLUDE REGEX "^view/")
endif()
if(NOT has_cuda)
  message(WARNING "This build has no CUDA, so the cuda backend will not be tested.")
  list(FILTER tests EXCLUDE REGEX "^cuda/")
endif()
foreach(file ${tests})
  string(REGEX REPLACE "(.*)/test_(.*)\\..*" "\\1.\\2" name ${file})
  if(file MATCHES "\\.c$")
    add_executable(${name} ${file})
    target_link_libraries(${name} PRIVATE sk_test_support sk_gpu)
    if(has_cuda)
      skerry_emulate(${name})
    endif()
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS sanitize)
    if(SKERRY_SANITIZE AND name MATCHES "^(world|island)\\.") # or each case parses the PTX and looks for leaks
      set_tests_properties(${name} PROPERTIES ENVIRONMENT CK_FORK=no)
    endif()
  else()
    add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
             COMMAND ${test_python} -B -m pytest -q -p no:cacheprovider tests/${file})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "SKERRY_BUILD=${PROJECT_BINARY_DIR}")
    file(STRINGS ${file} wants_sanitizers REGEX "^# ctest-label: sanitize")
    if(wants_sanitizers)
      set_tests_properties(${name} PROPERTIES LABELS sanitize)
    endif()
  endif()
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endforeach()

target_sources(library.library PRIVATE $<TARGET_OBJECTS:sk_library>) # ahead of the cuda backend

# What Debian lacks is installed into the build, before the tests that need it.
add_test(NAME python.requirements WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND ${test_python} -B tests/support/requirements.py)
set_tests_properties(python.requirements PROPERTIES FIXTURES_SETUP pypi ENVIRONMENT "SKERRY_BUILD=${PROJECT_BINARY_DIR}")
set_tests_properties(python.brain python.copies python.environment python.evaluate python.ranks python.task python.world
                     analysis.genome_files analysis.lineage docs.pages PROPERTIES FIXTURES_REQUIRED pypi)

# The longest start first, so that no core waits for them at the end.
set_tests_properties(world.agreement cli.resume cli.worlds docs.pages python.requirements PROPERTIES COST 60)
if(has_cuda)
  set_tests_properties(cuda.ptx PROPERTIES COST 60)
endif()
if(SKERRY_VIEW)
  set_tests_properties(view.controls PROPERTIES COST 90)
endif()
