#include "dsp/anchors.h"

#include "dsp/layout.h"
#include "dsp/returns.h"
#include "dsp/statistics.h"
#include "dsp/survey.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {

const cf32* nulled_row(const RangeDopplerMap& map, int row, const Null& null,
                       Buffer<cf32>& scratch) {
    if (!null.side) {
        return map.row(row);
    }
    std::copy_n(map.row(row), map.columns, scratch.data());
    add_scaled(map.row(row + null.side), null.gain, scratch.data(), map.columns);
    return scratch.data();
}

std::vector<Anchor> choose_anchors(const RangeDopplerMap& map, const DopplerRows& doppler,
                                   Survey& survey, const std::vector<Return>& returns,
                                   std::optional<Anchor> diffuse) {
    std::vector<Anchor> chosen;
    const auto widths_apart = [&](const Anchor& a, const Anchor& b) {
        return std::abs(circular(a.column, b.column, map.columns)) / map.pulse;
    };
    const auto same_line = [&](const Anchor& a, const Anchor& b) {
        const bool parted = !a.null.side != !b.null.side;
        const float bins = std::abs(circular(a.bin, b.bin, map.rows));
        return bins < (parted ? 0.45f : 0.4f + 0.3f * doppler.lobe);
    };
    const auto add_unless_in_view = [&](const Anchor& next) {
        const auto shows = [&](const Anchor& a) {
            return next.kind == Anchor::diffuse
                       ? widths_apart(a, next) < 0.25f
                       : same_line(a, next) && widths_apart(a, next) < 0.9f;
        };
        const bool is_new = std::none_of(chosen.begin(), chosen.end(), shows);
        if (is_new) {
            chosen.push_back(next);
        }
        return is_new;
    };
    const auto add_return = [&](const Return& r) {
        if (add_unless_in_view({Anchor::point, r.column, r.row})) {
            chosen.back().row_level = survey.row_level(std::lround(r.row));
        }
    };
    if (!returns.empty()) {
        add_return(returns.front());
    }

    std::vector<Anchor> candidates = survey.candidates(returns);
    if (diffuse) {
        const auto quiet =
            std::find(doppler.diffuse.begin() + map.rows / 3, doppler.diffuse.end(), true);
        diffuse->bin = doppler.signed_bin((quiet - doppler.diffuse.begin()) % map.rows);
        candidates.push_back(*diffuse);
    }
    while (!candidates.empty() && chosen.size() < shape::anchors) {
        const auto best = std::max_element(candidates.begin(), candidates.end(),
                                           [](auto& a, auto& b) { return a.score < b.score; });
        const Anchor next = *best;
        candidates.erase(best);
        add_unless_in_view(next);
        // One look is enough at a row of clutter, or at a target that is spread in Doppler.
        for (Anchor& other : candidates) {
            if (map.rows >= 8 &&
                (same_line(other, next) || widths_apart(other, next) < longest_target)) {
                other.score *= 0.5f;
            }
        }
    }
    for (const Return& r : returns) {
        if (chosen.size() < shape::anchors && r.contrast() > detection_threshold(map)) {
            add_return(r);
        }
    }
    if (chosen.empty()) {
        chosen.push_back({Anchor::diffuse, 0, 0, 0, map.cfar.floor()});
    }
    return chosen;
}

} // namespace gr::jamrec::dsp
