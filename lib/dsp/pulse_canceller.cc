#include "dsp/pulse_canceller.h"

#include "dsp/pulse.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {
namespace {

void project_out(const cf32* unit, cf32* x, int n) { add_scaled(unit, -inner(x, unit, n), x, n); }

} // namespace

PulseCanceller::PulseCanceller(const Radar& radar)
    : d_length(radar.row_length()), d_pulse(std::min(radar.pulse_samples(), d_length)),
      d_edge(std::min<int>(1.5 + 0.5 * radar.cell_samples() + 0.003 * d_pulse, d_pulse / 4)),
      d_pieces(std::clamp<int>(std::min<double>(radar.time_bandwidth(), d_pulse) / 24, 2, 16)) {
    d_shapes.fill(replica(radar));
    for (int piece = 0; piece < d_pieces; ++piece) {
        const int first = piece_start(piece), count = piece_start(piece + 1) - first;
        for (int i = first; i < first + count; ++i) {
            const float along = (i - first + 0.5f) / count - 0.5f;
            d_shapes[1][i] *= along;
            d_shapes[2][i] *= along * along;
            d_shapes[3][i] = std::conj(d_shapes[3][i]);
        }
        for (std::size_t k = 0; k < d_shapes.size(); ++k) {
            cf32* shape = &d_shapes[k][first];
            const float whole = energy(shape, count);
            for (std::size_t earlier = 0; earlier < k; ++earlier) {
                project_out(&d_shapes[earlier][first], shape, count);
            }
            const float own = energy(shape, count); // a real pulse is its own image
            scale(shape, own > 1e-4f * whole ? 1 / std::sqrt(own) : 0, count);
        }
    }
}

int PulseCanceller::piece_start(int piece) const {
    return d_edge + long(piece) * (d_pulse - 2 * d_edge) / d_pieces;
}

float PulseCanceller::operator()(cf32* row, int start) {
    cf32* const middle = row + wrap(start, d_length);
    std::rotate(row, middle, row + d_length);
    const float before = energy(row, d_pulse);
    for (int piece = 0; piece < d_pieces; ++piece) {
        const int first = piece_start(piece), count = piece_start(piece + 1) - first;
        for (const Buffer<cf32>& shape : d_shapes) {
            project_out(&shape[first], row + first, count);
        }
    }
    for (const int edge : {0, d_pulse}) {
        each_run(edge, d_edge, d_length,
                 [&](int first, int count) { std::fill_n(row + first, count, 0); });
    }
    const float after = energy(row, d_pulse);
    std::rotate(row, row + (row + d_length - middle), row + d_length);
    return after / (before + 1e-30f);
}

} // namespace gr::jamrec::dsp
