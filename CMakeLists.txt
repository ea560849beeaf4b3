cmake_minimum_required(VERSION 3.22)
project(mohs VERSION 0.1.0 LANGUAGES C CXX) # FindHDF5 needs C.

set(MOHS_CUDA AUTO CACHE STRING "Build the GPU engines: ON, OFF, or AUTO for where there is a toolkit")
option(MOHS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MOHS_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/Dependencies.cmake)
include(cmake/Cuda.cmake)
include(cmake/Part.cmake)

add_subdirectory(src/core)
add_subdirectory(src/checkpoint)
add_subdirectory(src/cofactor)
add_subdirectory(src/lattice)
add_subdirectory(src/spelt)
add_subdirectory(cuda)
add_subdirectory(mpi)
add_subdirectory(src/api)
add_subdirectory(src/cli)

if(MOHS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
