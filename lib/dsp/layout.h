#pragma once

// Where everything lies in the item that the front end makes of a CPI. See docs/views.md.

#include <string>
#include <vector>

namespace gr::jamrec::dsp {

namespace shape {
constexpr int anchors = 6;
constexpr int tile_bands = 24, tile_delays = 64;
constexpr int cuts = 13, cut_points = 128;
constexpr int anchor_scalars = 84;
constexpr int scene_scalars = 896;
constexpr int paper_side = 224;
constexpr int returns = 32;
constexpr int levels = 16;
constexpr int spectrum_bins = 256;
constexpr int doppler_bins = 64;
constexpr int map_rows = 32, map_columns = 128;
} // namespace shape

struct Field {
    std::string name;
    std::vector<int> shape;
    int offset = 0;
};

struct Layout {
    int version = 0;      //!< rises whenever a model would need training again
    int network_size = 0; //!< the leading floats, which the network reads
    int size = 0;         //!< floats in an item: whole pages, as GNU Radio's buffers want
    std::vector<Field> fields;

    int offset(const std::string& name) const;
};

//! Throws std::invalid_argument unless `format` is "cpi" or "paper".
const Layout& layout_of(const std::string& format);

} // namespace gr::jamrec::dsp
