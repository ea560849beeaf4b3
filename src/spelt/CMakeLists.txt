mohs_part(
  spelt
  SOURCES
    circuit.cpp
    cpu_evaluator.cpp
    engine.cpp
    kernel_source.cpp
    key.cpp
    keystream_job.cpp
    quadratic_matrix.cpp
    seeded_system.cpp
    simd_step.cpp
    system_text.cpp
    trace_job.cpp
  PUBLIC mohs_core
  PRIVATE PkgConfig::HIGHWAY)
