mohs_part(
  api
  SOURCES cofactor.cpp svp.cpp
  PUBLIC PkgConfig::GMPXX
  PRIVATE mohs_cuda_cofactor mohs_cuda_lattice mohs_farm)
target_include_directories(mohs_api PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_compile_features(mohs_api PUBLIC cxx_std_20)
add_library(mohs::mohs ALIAS mohs_api)
