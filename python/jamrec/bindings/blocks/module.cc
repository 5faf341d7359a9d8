#include <gnuradio/jamrec/cfar.h>
#include <gnuradio/jamrec/cpi_views.h>
#include <gnuradio/jamrec/framer.h>
#include <gnuradio/jamrec/pulse_compressor.h>
#include <gnuradio/jamrec/range_doppler.h>
#include <gnuradio/jamrec/stft.h>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace py = pybind11;
using namespace gr::jamrec;

namespace {

template <class Block>
auto bind_block(py::module_& module, const char* name) {
    return py::class_<Block, gr::block, gr::basic_block, std::shared_ptr<Block>>(module, name)
        .def(py::init(&Block::make));
}

} // namespace

// blocks/native.py gives the arguments their names and defaults.
PYBIND11_MODULE(_blocks, module) {
    py::module_::import("gnuradio.gr");
    bind_block<pulse_compressor>(module, "pulse_compressor");
    bind_block<framer>(module, "framer");
    bind_block<range_doppler>(module, "range_doppler");
    bind_block<cfar>(module, "cfar");
    bind_block<stft>(module, "stft");
    bind_block<cpi_views>(module, "cpi_views")
        .def("failure", &cpi_views::failure)
        .def(
            "totals",
            [](const cpi_views& block) {
                const dsp::Totals totals = block.totals();
                return py::bytes(reinterpret_cast<const char*>(&totals), sizeof totals);
            },
            "Packed as framing.TOTALS.");
}
