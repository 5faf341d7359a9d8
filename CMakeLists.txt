# GNU Radio's CMake files need FindPythonInterp, which the policies of 3.27 remove.
cmake_minimum_required(VERSION 3.18...3.26)
project(gr-jamrec LANGUAGES C CXX)

option(JAMREC_GNURADIO "Build the blocks; without them only the kernels and training work" ON)
option(JAMREC_IN_PLACE "Build into python/jamrec, importable through <build>/site" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# No -march: vector code is chosen at run time. No -ffast-math: NaN has to stay detectable.
add_compile_options(-Wall -Wextra -Wno-psabi -fno-math-errno -fno-trapping-math -fopenmp-simd
                    $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>
                    $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Layout.cmake)

# Shared, so that a process has one FFTW planner lock and one set of plans.
file(GLOB dsp_sources CONFIGURE_DEPENDS lib/dsp/*.cc)
if(dsp_sources)
  add_library(jamrec-dsp SHARED ${dsp_sources})
  target_include_directories(jamrec-dsp PUBLIC lib include ${FFTW3F_INCLUDE_DIR})
  # Scheduling before registers are allocated spills fewer vectors. Allocating them across
  # functions makes GCC 12 leave out `vzeroupper`, which stalls the scalar code that follows.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(jamrec-dsp PRIVATE -fschedule-insns -fsched-pressure -fno-ipa-ra)
  endif()
  target_link_libraries(jamrec-dsp PUBLIC ${FFTW3F_LIBRARY} Threads::Threads)
  install(TARGETS jamrec-dsp DESTINATION ${JAMREC_LIBRARY_DIR})
  link_libraries(jamrec-dsp)
endif()

# The extension module _<name>, from bindings/<name> and any further sources.
function(jamrec_module name)
  file(GLOB bindings CONFIGURE_DEPENDS python/jamrec/bindings/${name}/*.cc)
  if(NOT bindings)
    return()
  endif()
  Python_add_library(_${name} MODULE WITH_SOABI ${bindings} ${ARGN})
  set_source_files_properties(${bindings} PROPERTIES COMPILE_OPTIONS -O1)
  set_target_properties(_${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  target_include_directories(_${name} PRIVATE lib python/jamrec/bindings)
  target_link_libraries(_${name} PRIVATE jamrec-pybind11)
  install(TARGETS _${name} DESTINATION ${JAMREC_PACKAGE_DIR})
endfunction()

file(GLOB sim_sources CONFIGURE_DEPENDS lib/sim/*.cc)
file(GLOB sar_sources CONFIGURE_DEPENDS lib/sar/*.cc)
jamrec_module(dsp)
jamrec_module(sim ${sim_sources})
jamrec_module(sar ${sar_sources})

file(GLOB block_sources CONFIGURE_DEPENDS lib/*.cc)
if(JAMREC_GNURADIO AND block_sources)
  add_library(gnuradio-jamrec SHARED ${block_sources})
  target_link_libraries(gnuradio-jamrec PUBLIC gnuradio::gnuradio-runtime)
  # GNU Radio's headers take far longer to compile than the thin blocks that include them.
  set_target_properties(gnuradio-jamrec PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(gnuradio-jamrec PRIVATE -O1)
  install(TARGETS gnuradio-jamrec DESTINATION ${JAMREC_LIBRARY_DIR})
  link_libraries(gnuradio-jamrec)
  jamrec_module(blocks)
endif()

include(cmake/Install.cmake)
