#include "dsp/passes.h"

namespace gr::jamrec::dsp {

std::vector<PassShape> pass_shapes(int size) {
    std::vector<PassShape> shapes;
    for (const int radix : WrittenOut::all) {
        // Two passes of four beat one of eight and one of two.
        while (size % radix == 0 && !(radix == 8 && size == 16)) {
            shapes.push_back({radix, size /= radix});
        }
    }
    for (int prime = 7; size > 1; prime += 2) {
        while (size % prime == 0) {
            shapes.push_back({prime, size /= prime});
        }
    }
    return shapes;
}

std::vector<int> bin_places(int size) {
    std::vector<int> places(size);
    for (const auto [radix, stride] : pass_shapes(size)) {
        for (int bin = 0; bin < size; ++bin) {
            places[bin] += bin / (size / (radix * stride)) % radix * stride;
        }
    }
    return places;
}

} // namespace gr::jamrec::dsp
