#include "sar/focuser.h"

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

namespace py = pybind11;
using gr::jamrec::dsp::cf32;
using gr::jamrec::sar::Focuser;

namespace {

using Frame = py::array_t<cf32, py::array::c_style>;

const cf32* samples(const Focuser& focuser, const Frame& echoes) {
    if (echoes.size() != py::ssize_t(focuser.pulses()) * focuser.columns()) {
        throw py::value_error("the echoes are not one frame");
    }
    return echoes.data();
}

double doppler_centroid(Focuser& focuser, const Frame& echoes, double velocity_mps) {
    const cf32* in = samples(focuser, echoes);
    const py::gil_scoped_release unlocked;
    return focuser.doppler_centroid(in, velocity_mps);
}

Frame focus(Focuser& focuser, const Frame& echoes, double velocity_mps, double centroid_hz) {
    Frame image({focuser.pulses(), focuser.columns()});
    const cf32* in = samples(focuser, echoes);
    cf32* out = image.mutable_data();
    {
        const py::gil_scoped_release unlocked;
        focuser.focus(in, velocity_mps, centroid_hz, out);
    }
    return image;
}

} // namespace

PYBIND11_MODULE(_sar, m) {
    m.doc() = "SAR focusing; lib/sar/focuser.h describes it.";
    py::class_<Focuser>(m, "Focuser")
        .def(py::init<const gr::jamrec::dsp::Radar&, int, int, double>())
        .def("doppler_centroid", &doppler_centroid)
        .def("focus", &focus);
}
