#pragma once

#include "dsp/anchors.h"

namespace gr::jamrec::dsp {

//! Targets are taken to be no longer than this many pulse widths.
constexpr float longest_target = 0.1f;

//! Lists the places in the peeler's beams, and in what it left, where jamming might be.
class Survey {
public:
    Survey(const RangeDopplerMap& map, const DopplerRows& doppler, const Peeler& peeler);

    //! The strongest windows, each 1.4 pulse widths long, and the peak of diffuse power if there
    //! is one. Each has its cues and their score.
    std::vector<Anchor> candidates(const std::vector<Return>& returns,
                                   const std::optional<DiffusePeak>& diffuse);
    //! The typical power at an anchor's Doppler, from its lower quartile.
    float row_level(const Anchor& anchor) const;

private:
    //! A beam, or else a row of what is left.
    struct Trace {
        const Beam* beam;
        int row;
        const cf32* samples;
        const float* means;
    };
    struct Line {
        float bin;
        float purity; //!< 1 where the next row holds a copy of this one, as for a single Doppler
    };

    Trace left_over(int row) const;
    void search(const Trace& trace, std::vector<Anchor>& out);
    bool peaks_here(const Trace& trace, int block) const;
    Line line_at(int row, int column) const;
    int fullest_quiet_row(int block) const;
    Anchor describe(const Trace& trace, Anchor::Kind kind, int column, float level) const;
    void write_shape(const Trace& trace, const Anchor& at, float excess, Scalars& out) const;
    void write_surroundings(const Anchor& at, float energy, Scalars& out) const;
    void write_texture(const Trace& trace, const Anchor& at, Scalars& out) const;
    void write_cancelled(const Anchor& at, Scalars& out) const;
    float foreign_energy(const cf32* samples, const Anchor& at) const;
    float level(const float* means) const;
    float window(const float* means, int block) const;
    float window_noise(float level) const;

    const RangeDopplerMap& d_map;
    const DopplerRows& d_doppler;
    const Peeler& d_peeler;
    int d_blocks, d_half, d_window;
    std::vector<float> d_left;
    const std::vector<Return>* d_returns = nullptr;
    std::optional<DiffusePeak> d_diffuse;
};

} // namespace gr::jamrec::dsp
