// What scripts/fit_ranker.py learns from.

#include "dsp/analysis.h"
#include "dsp/survey.h"
#include "dsp/vector_ops.h"
#include "module.h"

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

namespace py = pybind11;
using namespace gr::jamrec::dsp;

namespace {

using Samples = py::array_t<cf32, py::array::c_style>;

// Each candidate's cues; the jammer's share of its window; and that window's share of the jammer.
std::vector<std::tuple<Cues, float, float>> survey(const Radar& radar, const Samples& scene,
                                                   const Samples& jammer) {
    if (std::min(scene.size(), jammer.size()) < radar.cpi_samples()) {
        throw py::index_error("a whole CPI is needed");
    }
    Analysis whole(radar, Effort::estimate), part(radar, Effort::estimate);
    std::vector<float> item(layout_of("cpi").size);
    whole.run(scene.data(), layout_of("cpi"), item.data());
    part.doppler.lobe = whole.doppler.lobe;
    part.doppler.diffuse = whole.doppler.diffuse;
    part.doppler.transform(PulseAligner(radar)(jammer.data()), whole.gain);
    part.map(part.doppler);

    Peeler peeler(radar, whole.map, whole.doppler);
    DiffuseView diffuse(radar, whole.map);
    peeler.update();
    diffuse.update();
    const int columns = whole.map.columns, half = 0.7 * whole.map.pulse;
    Buffer<cf32> all(columns), own(columns);
    std::vector<std::tuple<Cues, float, float>> found;
    for (const Anchor& anchor :
         Survey(whole.map, whole.doppler, peeler).candidates(whole.returns, diffuse.peak())) {
        const Weights weights = anchor.beam ? anchor.beam->weights : peeler.steer(anchor.bin);
        whole.map.combine(weights, all.data());
        part.map.combine(weights, own.data());
        float there = energy_around(own.data(), columns, anchor.column, half);
        if (anchor.beam && anchor.beam->is_remainder()) { // which may have lost the jammer too
            std::copy_n(anchor.beam->samples.begin(), columns, all.begin());
            cf32 shared = 0;
            each_run(anchor.column, half, columns, [&](int first, int count) {
                shared += inner(&all[first], &own[first], count);
            });
            there = std::min(there, std::norm(shared) / (there + 1e-30f));
        }
        found.emplace_back(anchor.cues,
                           there / energy_around(all.data(), columns, anchor.column, half),
                           there / (energy(own.data(), columns) + 1e-30f));
    }
    return found;
}

Binding binding([](py::module_& m) {
    m.def("survey", &survey);
    m.attr("CUES") = Cues().size();
});

} // namespace
