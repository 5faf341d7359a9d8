# Where things go: in a wheel, under an install prefix, or in the checkout.

if(SKBUILD)
  set(JAMREC_PYTHON_DIR .)
  set(JAMREC_LIBRARY_DIR gnuradio/jamrec)
  set(JAMREC_DATA_DIR ${SKBUILD_DATA_DIR}/share)
  set(CMAKE_INSTALL_RPATH $ORIGIN)
else()
  # The folder under the prefix that this Python searches, else the conventional one.
  ask_python(python_dir "
import os, site, sys
prefix = '${CMAKE_INSTALL_PREFIX}'
found = [os.path.relpath(path, prefix) for path in site.getsitepackages()]
usual = 'lib/python%d.%d/site-packages' % sys.version_info[:2]
print(next((path for path in found if path.startswith('lib')), usual))")
  set(JAMREC_PYTHON_DIR ${python_dir} CACHE STRING "Python's package folder, under the prefix")
  set(JAMREC_LIBRARY_DIR ${CMAKE_INSTALL_LIBDIR})
  set(JAMREC_DATA_DIR ${CMAKE_INSTALL_DATADIR})
  file(RELATIVE_PATH package_to_libraries /${JAMREC_PYTHON_DIR}/gnuradio/jamrec
       /${JAMREC_LIBRARY_DIR})
  set(CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/${package_to_libraries})
endif()
set(JAMREC_PACKAGE_DIR ${JAMREC_PYTHON_DIR}/gnuradio/jamrec)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

if(JAMREC_IN_PLACE)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_SOURCE_DIR}/python/jamrec)
  set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/site/gnuradio)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/jamrec ${PROJECT_BINARY_DIR}/site/gnuradio/jamrec
       SYMBOLIC)
endif()

# What `pip install` would write for the entry point.
configure_file(cmake/jamrec.in jamrec @ONLY)
