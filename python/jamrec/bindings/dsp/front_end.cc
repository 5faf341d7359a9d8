#include "dsp/front_end.h"

#include "module.h"

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

namespace py = pybind11;
using namespace gr::jamrec::dsp;

namespace {

py::tuple describe(const std::string& format) {
    const Layout& layout = layout_of(format);
    py::dict shapes, offsets;
    for (const Field& field : layout.fields) {
        shapes[field.name.c_str()] = py::tuple(py::cast(field.shape));
        offsets[field.name.c_str()] = field.offset;
    }
    return py::make_tuple(layout.version, layout.network_size, layout.size, shapes, offsets);
}

py::array_t<float> process(FrontEnd& front_end, const py::array_t<cf32, py::array::c_style>& iq,
                           const std::vector<py::ssize_t>& starts, py::ssize_t cpi_samples) {
    const py::ssize_t size = front_end.layout().size;
    py::array_t<float> items({py::ssize_t(starts.size()), size});
    float* item = items.mutable_data();
    for (const py::ssize_t start : starts) {
        if (start < 0 || start + cpi_samples > iq.size()) {
            throw py::index_error("a CPI lies outside the samples");
        }
        const py::gil_scoped_release released;
        front_end.process(iq.data() + start, item);
        item += size;
    }
    return items;
}

Binding binding([](py::module_& m) {
    m.def("layout", &describe);
    py::class_<FrontEnd>(m, "FrontEnd")
        .def(py::init([](const Radar& radar, const std::string& format,
                         const std::vector<float>& background_spectrum, bool measure) {
            return make_front_end(radar, format, background_spectrum,
                                  measure ? Effort::measure : Effort::estimate);
        }))
        .def("process", &process);
});

} // namespace
