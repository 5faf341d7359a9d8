#pragma once

#include "dsp/buffer.h"

#include <algorithm>

namespace gr::jamrec::dsp {

//! A peak of a range-Doppler map.
struct Return {
    float column = 0;     //!< range, in samples of the map
    float row = 0;        //!< Doppler, in rows of the map
    float power = 0;      //!< in the map's units
    float background = 0; //!< mean power of the noise and clutter around it
    float residue = 0;    //!< the peak that a point leaves of it, where one was subtracted

    float contrast() const { return power / background; }
};

//! Ordered-statistic CFAR on a power map that is circular in both axes. The background comes from
//! the return's own Doppler row, so clutter raises the threshold only where it lies.
class Cfar {
public:
    //! Samples of a row that are summarised together.
    static constexpr int block = 16;

    //! `cell`: samples in a range resolution cell. `reach`: samples that range sidelobes extend.
    Cfar(int rows, int columns, double cell, double reach);

    //! Takes in one row of the map, as powers or complex. Every row is needed before anything
    //! below.
    template <class Cell>
    void measure(int row, const Cell* cells) {
        const std::size_t first = std::size_t(row) * d_blocks;
        summarise(cells, &d_means[first], &d_maxima[first]);
        std::fill_n(&d_zone_levels[std::size_t(row) * d_zones], d_zones, unmeasured);
    }
    //! The mean and the greatest power in each block of any row.
    template <class Cell>
    void summarise(const Cell* row, float* means, float* maxima) const;
    //! Estimates the noise floor from the rows measured, as no less than `least`.
    void settle(float least);

    //! Local maxima at least `threshold` times their background: the `limit` clearest.
    template <class Cell>
    std::vector<Return> peaks(const Cell* map, long pitch, float threshold,
                              std::size_t limit) const;
    //! Drops what the sidelobes of a stronger return explain, and sorts the rest, strongest first.
    //! `lobe` is the Doppler main lobe's half width in rows; no sidelobe's amplitude passes
    //! `worst`.
    void drop_sidelobes(std::vector<Return>& returns, int lobe, float worst) const;

    //! All of the above for a whole map[rows][columns], with peaks interpolated between samples.
    std::vector<Return> detect(const float* map, float threshold, std::size_t limit);

    float floor() const { return d_floor; }
    float background(int row, int column) const;
    int blocks() const { return d_blocks; }
    //! The mean and the greatest power in each block of a row.
    const float* means(int row) const { return &d_means[std::size_t(row) * d_blocks]; }
    const float* maxima(int row) const { return &d_maxima[std::size_t(row) * d_blocks]; }

private:
    static constexpr float unmeasured = -1;

    float zone_level(int row, int zone) const;

    int d_rows, d_columns, d_blocks, d_zones;
    double d_cell, d_reach, d_zones_a_column;
    float d_floor = 0;
    Buffer<float> d_means, d_maxima;
    mutable std::vector<float> d_zone_levels, d_scratch; // a zone is measured when first asked for
};

//! The column of a block where a row peaks.
int strongest_column(const cf32* row, int columns, int block);

//! Sorts by contrast, clearest first, and keeps at most `limit`.
void keep_clearest(std::vector<Return>& returns, std::size_t limit);
void sort_by_power(std::vector<Return>& returns);

} // namespace gr::jamrec::dsp
