#include "dsp/tracker.h"

#include "module.h"

#include <pybind11/numpy.h>

#include <stdexcept>

namespace py = pybind11;
using namespace gr::jamrec::dsp;

namespace {

template <typename T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

Array<std::int32_t> update(Tracker& tracker, const Array<float>& returns,
                           const Array<std::int64_t>& sample_starts) {
    if (returns.ndim() != 3 || returns.shape(2) != Tracker::columns || sample_starts.ndim() != 1 ||
        sample_starts.size() != returns.shape(0)) {
        throw std::invalid_argument("give returns as (CPIs, rows, 4) and one start for each CPI");
    }
    const py::ssize_t count = returns.shape(0), rows = returns.shape(1);
    Array<std::int32_t> findings({count, py::ssize_t{4}});
    auto out = findings.mutable_unchecked<2>();
    const float* in = returns.data();
    const std::int64_t* starts = sample_starts.data();
    {
        const py::gil_scoped_release unlocked;
        for (py::ssize_t cpi = 0; cpi < count; ++cpi) {
            const PullOff found = tracker.update(starts[cpi], in + cpi * rows * Tracker::columns,
                                                 static_cast<int>(rows));
            out(cpi, 0) = found.type;
            out(cpi, 1) = static_cast<std::int32_t>(found.evidence);
            out(cpi, 2) = found.false_row;
            out(cpi, 3) = found.target_row;
        }
    }
    return findings;
}

Binding tracker([](py::module_& module) {
    py::class_<Tracker>(module, "Tracker", "Finds pull-offs in the history of returns.")
        .def(py::init<const Radar&>(), py::arg("radar"))
        .def("update", &update, py::arg("returns"), py::arg("sample_starts"),
             "For each CPI: the type, the evidence, and the false return's and target's rows.")
        .def("reset", &Tracker::reset);
});

} // namespace
