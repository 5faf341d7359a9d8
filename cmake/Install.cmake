# Everything that is installed without being compiled.

# There is no gnuradio/__init__.py here: GNU Radio's own extends its path to find this package.
install(DIRECTORY python/jamrec/ DESTINATION ${JAMREC_PACKAGE_DIR}
        PATTERN bindings EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN *.so EXCLUDE)
install(DIRECTORY grc/ DESTINATION ${JAMREC_DATA_DIR}/gnuradio/grc/blocks)
install(DIRECTORY examples/ DESTINATION ${JAMREC_DATA_DIR}/gnuradio/examples/jamrec)

if(NOT SKBUILD)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/jamrec apps/jamrec_live.py TYPE BIN)
  install(DIRECTORY include/ TYPE INCLUDE)
  install(FILES lib/dsp/buffer.h lib/dsp/framer.h lib/dsp/radar.h
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gnuradio/jamrec/dsp)
endif()
