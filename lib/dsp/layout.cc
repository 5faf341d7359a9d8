#include "dsp/layout.h"

#include "dsp/buffer.h"

#include <functional>
#include <numeric>
#include <stdexcept>

namespace gr::jamrec::dsp {
namespace {

using namespace shape;

Layout lay_out(int version, const std::vector<Field>& views) {
    Layout layout{version, 0, 0, views};
    layout.fields.insert(layout.fields.end(), {{"returns", {returns, 4}},
                                               {"levels", {levels}},
                                               {"spectrum", {spectrum_bins}},
                                               {"doppler_profile", {doppler_bins}},
                                               {"rd_map", {map_rows, map_columns}}});
    for (Field& field : layout.fields) {
        field.offset = layout.size;
        layout.size +=
            std::accumulate(field.shape.begin(), field.shape.end(), 1, std::multiplies());
    }
    layout.network_size = layout.offset("returns");
    layout.size = round_up(layout.size, 4096 / sizeof(float));
    return layout;
}

} // namespace

int Layout::offset(const std::string& name) const {
    for (const Field& field : fields) {
        if (field.name == name) {
            return field.offset;
        }
    }
    throw std::out_of_range("no view field '" + name + "'");
}

const Layout& layout_of(const std::string& format) {
    static const Layout cpi = lay_out(3, {{"pc_tf", {anchors, 2, tile_bands, tile_delays}},
                                          {"rd", {anchors, cuts, 1, cut_points}},
                                          {"anchor", {anchors, anchor_scalars}},
                                          {"scene", {scene_scalars}}});
    static const Layout paper = lay_out(
        1, {{"pc_tf", {1, 1, paper_side, paper_side}}, {"rd", {1, 1, paper_side, paper_side}}});
    if (format != "cpi" && format != "paper") {
        throw std::invalid_argument("view format '" + format + "' is not one of cpi and paper");
    }
    return format == "cpi" ? cpi : paper;
}

} // namespace gr::jamrec::dsp
