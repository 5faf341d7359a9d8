#include "module.h"

#include "dsp/radar.h"

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

namespace py = pybind11;
using gr::jamrec::dsp::cf32;
using gr::jamrec::dsp::Radar;

namespace {

std::vector<void (*)(py::module_&)>& bindings() {
    static std::vector<void (*)(py::module_&)> all;
    return all;
}

Radar make_radar(double sample_rate, double bandwidth, double pulse_width, double pri, int pulses,
                 int sweep, double offset, double carrier, int window,
                 std::optional<double> first_pulse,
                 const py::array_t<cf32, py::array::c_style | py::array::forcecast>& reference) {
    std::vector<cf32> pulse(reference.data(), reference.data() + reference.size());
    return {sample_rate, bandwidth, pulse_width, pri,         pulses,          sweep,
            offset,      carrier,   window,      first_pulse, std::move(pulse)};
}

} // namespace

Binding::Binding(void (*bind)(py::module_&)) { bindings().push_back(bind); }

PYBIND11_MODULE(_dsp, m) {
    using py::arg;
    py::class_<Radar>(m, "Radar")
        .def(py::init(&make_radar), arg("sample_rate"), arg("bandwidth"), arg("pulse_width"),
             arg("pri"), arg("pulses"), arg("sweep"), arg("offset"), arg("carrier"), arg("window"),
             arg("first_pulse"), arg("reference"));
    for (const auto bind : bindings()) {
        bind(m);
    }
}
