#pragma once

#include "dsp/anchors.h"

namespace gr::jamrec::dsp {

//! Targets are taken to be no longer than this many pulse widths.
constexpr float longest_target = 0.1f;

//! Searches a map for energy that neither a lone target nor even clutter explains.
class Survey {
public:
    Survey(const RangeDopplerMap& map, const DopplerRows& doppler);

    //! Every row's strongest windows, each 1.4 pulse widths long, with a score for how little they
    //! look like a target or like clutter.
    std::vector<Anchor> candidates(const std::vector<Return>& returns);
    //! The typical power of a row, from its lower quartile.
    float row_level(int row) const { return level(d_map.cfar.means(wrap(row, d_map.rows))); }

private:
    struct Row {
        bool searched = false;
        Null null;
        const float* means = nullptr; //!< by block, after the null
    };
    struct Line {
        float offset; //!< of its Doppler from the row's
        float purity; //!< 1 where the next row holds a copy of this one, as for a single Doppler
    };

    Null null_for(int row) const;
    void prepare(int row, bool strongest);
    void search(int row, const std::vector<Return>& returns, std::vector<Anchor>& out);
    bool peaks_here(int row, int block) const;
    float foreign_energy(const cf32* samples, const Anchor& at,
                         const std::vector<Return>& returns) const;
    float score(const cf32* samples, int column, float excess, float level) const;
    Line line_at(int row, int column) const;
    float level(const float* means) const;
    float window(const float* means, int block) const;
    float window_noise(float level) const;

    const RangeDopplerMap& d_map;
    const DopplerRows& d_doppler;
    int d_blocks, d_half, d_window;
    std::vector<Row> d_rows;
    std::vector<float> d_nulled_means, d_left;
    Buffer<cf32> d_samples;
};

} // namespace gr::jamrec::dsp
