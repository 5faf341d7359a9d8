# Finds Python, FFTW, GNU Radio, and the pybind11 that GNU Radio itself was built with.

if(JAMREC_GNURADIO)
  find_program(GNURADIO_CONFIG_INFO gnuradio-config-info)
  if(NOT GNURADIO_CONFIG_INFO)
    message(FATAL_ERROR "GNU Radio 3.10 is not installed. Install it with its development "
                        "files, or pass -DJAMREC_GNURADIO=OFF to build the kernels alone.")
  endif()
  get_filename_component(gnuradio_bin ${GNURADIO_CONFIG_INFO} REALPATH)
  get_filename_component(gnuradio_prefix ${gnuradio_bin}/../.. ABSOLUTE)
  list(APPEND CMAKE_PREFIX_PATH ${gnuradio_prefix})
  # The first Python on PATH (pyenv's, say) is often not the one that GNU Radio was built for.
  if(NOT Python_EXECUTABLE AND NOT DEFINED ENV{VIRTUAL_ENV}
     AND EXISTS ${gnuradio_prefix}/bin/python3)
    set(Python_EXECUTABLE ${gnuradio_prefix}/bin/python3)
  endif()
  # Before Python: GNU Radio defines the target Python::Module without asking whether it exists.
  find_package(Gnuradio 3.10 REQUIRED)
else()
  list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()

find_package(Threads REQUIRED)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_path(FFTW3F_INCLUDE_DIR fftw3.h REQUIRED)
find_library(FFTW3F_LIBRARY fftw3f REQUIRED DOC "Single-precision FFTW; a static one must be PIC")

# Sets `result` to what a line of Python prints, or to nothing if it fails.
function(ask_python result code)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env --unset=PYTHONPATH ${Python_EXECUTABLE} -c "${code}"
                  OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

add_library(jamrec-pybind11 INTERFACE)
if(JAMREC_GNURADIO)
  find_path(PYBIND11_INCLUDE_DIR pybind11/pybind11.h
            HINTS ${gnuradio_prefix}/include /usr/include NO_DEFAULT_PATH REQUIRED)

  # Two modules share types only if their pybind11 ABI tags are equal, and conda-forge's GNU Radio
  # overrides its tag. A mismatch shows up at import as: unknown base type "gr::block".
  file(GLOB runtime_binding
       ${gnuradio_prefix}/lib*/python3*/*-packages/gnuradio/gr/gr_python*.so)
  if(runtime_binding)
    list(GET runtime_binding 0 runtime_binding)
    file(STRINGS ${runtime_binding} abi_tag REGEX "__pybind11_internals_v" LIMIT_COUNT 1)
    if(abi_tag MATCHES "__pybind11_internals_v([0-9]+)(.*)__")
      target_compile_definitions(
        jamrec-pybind11
        INTERFACE PYBIND11_INTERNALS_VERSION=${CMAKE_MATCH_1} PYBIND11_COMPILER_TYPE=""
                  PYBIND11_STDLIB="" PYBIND11_BUILD_ABI="${CMAKE_MATCH_2}")
    endif()
  endif()
else()
  ask_python(pip_pybind11 "import pybind11; print(pybind11.get_include())")
  find_path(PYBIND11_INCLUDE_DIR pybind11/pybind11.h HINTS ${pip_pybind11} REQUIRED)
endif()
target_include_directories(jamrec-pybind11 SYSTEM INTERFACE ${PYBIND11_INCLUDE_DIR})
