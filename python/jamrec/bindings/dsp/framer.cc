#include "dsp/framer.h"

#include "module.h"

namespace py = pybind11;
using namespace gr::jamrec::dsp;

static Binding binding([](py::module_& module) {
    py::class_<Framer>(module, "Framer")
        .def(py::init<const Radar&>())
        .def_property_readonly("next_start", &Framer::next_start)
        .def(
            "frames",
            [](Framer& framer, int64_t arrived, bool ended) {
                std::string packed;
                while (const auto frame = framer.next(arrived, ended)) {
                    packed.append(reinterpret_cast<const char*>(&*frame), sizeof(Frame));
                }
                return py::bytes(packed);
            },
            "The new frames within the first `arrived` samples, packed as framing.FRAME.");
});
