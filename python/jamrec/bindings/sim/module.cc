#include "sim/mixing.h"
#include "sim/sources.h"

#include <pybind11/complex.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <vector>

namespace py = pybind11;
namespace sim = gr::jamrec::sim;
using namespace pybind11::literals;
using sim::cf32;

namespace {

template <typename T>
using Input = py::array_t<T, py::array::c_style | py::array::forcecast>;
using Samples = py::array_t<cf32, py::array::c_style>;

sim::Train train(Samples& cpi, const Input<std::int64_t>& starts, const Input<cf32>& per_row,
                 const Input<cf32>& shapes, std::int64_t window) {
    if (per_row.ndim() != 2 || shapes.ndim() != 2 || per_row.shape(0) != starts.size() ||
        window < 0) {
        throw py::value_error("a pulse train is a matrix with one start for each row");
    }
    return {cpi.mutable_data(), cpi.size(), starts.data(), starts.size(), shapes.shape(1), window};
}

} // namespace

PYBIND11_MODULE(_sim, m) {
    m.doc() = "The simulator's inner loops; lib/sim describes each.";

    m.def("gaussian", [](py::ssize_t count, std::uint64_t seed) {
        Samples out(count);
        sim::gaussian(seed, out.mutable_data(), count);
        return out;
    });
    m.def("phasor", [](const Input<double>& cycles) {
        Samples out(std::vector<py::ssize_t>(cycles.shape(), cycles.shape() + cycles.ndim()));
        sim::phasor(cycles.data(), out.mutable_data(), cycles.size());
        return out;
    });
    m.def("frequency_modulate",
          [](const Input<float>& modulation, double deviation, double centre) {
              Samples out(modulation.size());
              sim::frequency_modulate(modulation.data(), deviation, centre, out.mutable_data(),
                                      out.size());
              return out;
          });
    m.def("filter", [](const Input<cf32>& in, const Input<cf32>& taps) {
        if (!in.size() || !taps.size()) {
            throw py::value_error("a filter needs samples and taps");
        }
        Samples out(in.size());
        sim::filter(in.data(), out.mutable_data(), in.size(), taps.data(), taps.size());
        return out;
    });
    m.def(
        "add_outer",
        [](Samples& cpi, const Input<cf32>& weights, const Input<cf32>& shapes,
           const Input<std::int64_t>& starts, std::int64_t window) {
            const sim::Train rows = train(cpi, starts, weights, shapes, window);
            if (weights.shape(1) != shapes.shape(0)) {
                throw py::value_error("each shape needs a column of weights");
            }
            sim::add_outer(rows, weights.data(), shapes.data(), shapes.shape(0));
        },
        "cpi"_a.noconvert(), "weights"_a, "shapes"_a, "starts"_a, "window"_a = 0);
    m.def(
        "add_rows",
        [](Samples& cpi, const Input<cf32>& rows, float gain, const Input<std::int64_t>& starts,
           std::int64_t window) {
            sim::add_rows(train(cpi, starts, rows, rows, window), rows.data(), gain);
        },
        "cpi"_a.noconvert(), "rows"_a, "gain"_a, "starts"_a, "window"_a = 0);
}
