#include "dsp/anchors.h"

#include "dsp/layout.h"
#include "dsp/returns.h"
#include "dsp/statistics.h"
#include "dsp/survey.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {
namespace {

constexpr float least_score = 1e-3f;
// Each anchor costs the network time, so those past the usual number have to be likelier.
constexpr std::size_t usual_anchors = 4;
constexpr float least_extra_score = 5e-3f;

// The beam that holds most of a return, if one holds more than is left of it.
const Beam* beam_of(const Return& r, const RangeDopplerMap& map, const Peeler& peeler) {
    const int column = wrap(std::lround(r.column), map.columns);
    const Beam* best = nullptr;
    float most = std::norm(peeler.row(std::lround(r.row))[column]);
    for (int i = 0; i < peeler.count(); ++i) {
        const Beam& beam = peeler.beam(i);
        const bool near = beam.wide || std::abs(circular(beam.bin, r.row, map.rows)) < 1;
        if (near && std::norm(beam.samples[column]) > most) {
            most = std::norm(beam.samples[column]);
            best = &beam;
        }
    }
    return best;
}

} // namespace

std::vector<Anchor> choose_anchors(const RangeDopplerMap& map, const DopplerRows& doppler,
                                   const Peeler& peeler, const Survey& survey,
                                   const std::vector<Return>& returns,
                                   std::vector<Anchor> candidates) {
    std::vector<Anchor> chosen;
    const auto widths_apart = [&](const Anchor& a, const Anchor& b) {
        return std::abs(circular(a.column, b.column, map.columns)) / map.pulse;
    };
    const auto bins_apart = [&](const Anchor& a, const Anchor& b) {
        return std::abs(circular(a.bin, b.bin, map.rows));
    };
    const auto near_line = [&](const Anchor& a, const Anchor& b) {
        return bins_apart(a, b) < 0.4f + 0.3f * doppler.lobe;
    };
    const auto showing = [&](const Anchor& next) {
        return std::find_if(chosen.begin(), chosen.end(), [&](const Anchor& a) {
            if (next.kind == Anchor::diffuse) {
                return widths_apart(a, next) < 0.25f && map.rows < 8;
            }
            return a.beam == next.beam && (a.beam || near_line(a, next)) &&
                   widths_apart(a, next) < 0.9f;
        });
    };
    while (!candidates.empty() && chosen.size() < shape::anchors) {
        const auto best = std::max_element(candidates.begin(), candidates.end(),
                                           [](auto& a, auto& b) { return a.score < b.score; });
        const Anchor next = *best;
        candidates.erase(best);
        if (next.score < (chosen.size() < usual_anchors ? least_score : least_extra_score)) {
            break;
        }
        if (showing(next) != chosen.end()) {
            continue;
        }
        chosen.push_back(next);
        // One look is enough at a row of clutter, or at noise that fills Doppler.
        const bool is_line = !next.beam || !next.beam->wide;
        const bool is_noise = !next.beam || next.beam->share < 0.3f;
        for (Anchor& other : candidates) {
            if (map.rows >= 8 && other.kind != Anchor::diffuse) {
                other.score *= is_line && near_line(other, next) ? 0.5f : 1;
                other.score *=
                    is_noise && !other.beam && widths_apart(other, next) < 0.5f ? 0.2f : 1;
            }
        }
    }
    for (const Return& r : returns) {
        const bool clearest = &r == &returns.front();
        if (!clearest &&
            (r.contrast() < detection_threshold(map) || chosen.size() >= usual_anchors)) {
            break;
        }
        Anchor point{Anchor::point, r.column, r.row, 0, 0, beam_of(r, map, peeler)};
        auto place = showing(point);
        if (place == chosen.end() && chosen.size() < usual_anchors) {
            point.row_level = survey.row_level(point);
            place = chosen.insert(place, point);
        }
        if (clearest && place != chosen.end()) {
            if (place->kind == Anchor::spread) { // a return is placed more exactly
                place->kind = point.kind, place->column = point.column, place->bin = point.bin;
            }
            std::rotate(chosen.begin(), place, place + 1);
        }
    }
    if (chosen.empty()) {
        chosen.push_back({Anchor::diffuse, 0, 0, 0, map.cfar.floor()});
    }
    for (Anchor& anchor : chosen) {
        anchor.weights = anchor.beam ? anchor.beam->weights : peeler.steer(anchor.bin);
    }
    return chosen;
}

} // namespace gr::jamrec::dsp
