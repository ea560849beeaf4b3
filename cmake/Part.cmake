# mohs_part(NAME SOURCES ... [PUBLIC libraries] [PRIVATE libraries]) makes the library mohs_NAME.
# A part can call only what it links, which is how the layers are kept apart.
function(mohs_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(mohs_${name} STATIC ${part_SOURCES})
  target_link_libraries(mohs_${name} PUBLIC ${part_PUBLIC} PRIVATE ${part_PRIVATE})
  mohs_compile_options(mohs_${name})
endfunction()

function(mohs_compile_options target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
  # No contraction: a GPU and its audit on the CPU must round alike, so every FMA is written out.
  target_compile_options(
    ${target}
    PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-ffp-contract=off>"
            "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 sees overlapping copies in std::string's operator+ where there are none.
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>")
  endif()
  if(MOHS_WERROR)
    target_compile_options(
      ${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                        "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
  endif()
endfunction()
