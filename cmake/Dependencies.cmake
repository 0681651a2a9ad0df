# Nothing is vendored. CMAKE_PREFIX_PATH finds libraries outside the system's folders.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS C)
find_package(OpenMP REQUIRED COMPONENTS C)

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
# HDF5_IS_PARALLEL comes from the wording of a build's settings, which depends on how it was built.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_INCLUDES ${HDF5_INCLUDE_DIRS})
unset(hdf5_has_mpi CACHE) # HDF5_ROOT may have changed
check_symbol_exists(H5_HAVE_PARALLEL H5pubconf.h hdf5_has_mpi)
unset(CMAKE_REQUIRED_INCLUDES)
if(NOT hdf5_has_mpi)
  message(FATAL_ERROR "The HDF5 in ${HDF5_INCLUDE_DIRS} is not parallel. Set HDF5_ROOT to one built with MPI.")
endif()
add_library(hdf5 INTERFACE)
target_include_directories(hdf5 SYSTEM INTERFACE ${HDF5_INCLUDE_DIRS})
target_link_libraries(hdf5 INTERFACE ${HDF5_C_LIBRARIES})

# glibc has iconv, but where GNU's own is installed, as under conda, its header comes first.
find_library(ICONV_LIBRARY iconv)
if(ICONV_LIBRARY)
  link_libraries(${ICONV_LIBRARY})
endif()

include(cmake/Cjson.cmake)
