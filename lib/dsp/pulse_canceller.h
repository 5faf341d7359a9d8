#pragma once

#include "dsp/radar.h"

#include <array>

namespace gr::jamrec::dsp {

//! Takes one whole pulse out of a raw row, and with it that pulse's range sidelobes.
//!
//! Under the replica a pulse is a gain that changes slowly, whatever its fraction of a sample, its
//! Doppler and its droop. That gain is fitted piece by piece, and so is the pulse's I/Q image. The
//! edges, which no replica fits, are blanked.
class PulseCanceller {
public:
    explicit PulseCanceller(const Radar& radar);

    //! For the pulse from sample `start` of a circular row. Returns the share of the energy there
    //! that is left.
    float operator()(cf32* row, int start);

private:
    int piece_start(int piece) const;

    int d_length, d_pulse, d_edge, d_pieces;
    std::array<Buffer<cf32>, 4> d_shapes; //!< orthonormal within each piece
};

} // namespace gr::jamrec::dsp
