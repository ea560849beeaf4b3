mohs_part(
  cofactor
  SOURCES
    benchmark.cpp
    cofactor_job.cpp
    engine.cpp
    generate/lattice.cpp
    generate/polynomials.cpp
    generate/roots.cpp
    generate/sieve.cpp
    generate/survivors.cpp
    host_factoring.cpp
    job_record.cpp
    lanes/kernel_choice.cpp
    lanes/scalar.cpp
    methods/compile.cpp
    methods/curves.cpp
    methods/strong_curves.cpp
    pipeline/audit.cpp
    pipeline/batch.cpp
    pipeline/cpu_processor.cpp
    pipeline/pipeline.cpp
    pipeline/tables.cpp
    plan/ladder.cpp
    plan/levels.cpp
    plan/odds.cpp
    plan/plan.cpp
    polynomial.cpp
    polynomial_text.cpp
    polynomial_values.cpp
    relation_writer.cpp
    smooth_numbers.cpp
    survivors/batcher.cpp
    survivors/excerpt.cpp
    survivors/feed.cpp
    survivors/file_reader.cpp
    survivors/plain_line.cpp
    survivors/source.cpp
    survivors/syntax.cpp
    word_primes.cpp
  PUBLIC mohs_core PkgConfig::PRIMESIEVE)

# Highway has no 52-bit multiply-add, so these two are compiled for their instruction sets here.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  target_sources(mohs_cofactor PRIVATE lanes/avx2.cpp lanes/ifma.cpp)
  set_source_files_properties(lanes/avx2.cpp PROPERTIES COMPILE_OPTIONS "-mavx2")
  set_source_files_properties(lanes/ifma.cpp PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512ifma")
endif()

add_executable(calibrate_cofactor "${PROJECT_SOURCE_DIR}/tools/calibrate_cofactor.cpp")
target_link_libraries(calibrate_cofactor PRIVATE mohs_cofactor)
mohs_compile_options(calibrate_cofactor)
