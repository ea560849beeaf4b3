mohs_part(
  core
  SOURCES
    file_bytes.cpp
    file_output.cpp
    hash.cpp
    output_stream.cpp
    raw_input.cpp
    record.cpp
    text_input.cpp
    time.cpp
  PUBLIC cereal::cereal fmt::fmt PkgConfig::GMPXX Threads::Threads
  PRIVATE PkgConfig::XXHASH ZLIB::ZLIB)
