// Filters a simulated signal, and adds one to a CPI pulse by pulse.
#pragma once

#include "sources.h"

namespace gr::jamrec::sim {

//! Where the rows of a pulse train go. What falls outside the CPI is dropped.
struct Train {
    cf32* cpi;
    std::int64_t cpi_length;
    const std::int64_t* starts;
    std::int64_t rows;
    std::int64_t row_length;
    //! If not 0, row r is also confined to samples r * window to (r + 1) * window.
    std::int64_t window;
};

//! Adds `weights` (rows x rank) times `shapes` (rank x row_length).
void add_outer(const Train& train, const cf32* weights, const cf32* shapes, std::int64_t rank);

//! Adds `gain` times `samples` (rows x row_length).
void add_rows(const Train& train, const cf32* samples, float gain);

//! Circular convolution with taps whose middle one, number `tap_count / 2`, has no delay.
void filter(const cf32* in, cf32* out, std::size_t count, const cf32* taps, std::size_t tap_count);

} // namespace gr::jamrec::sim
