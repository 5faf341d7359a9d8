#pragma once

#include "dsp/radar.h"
#include "dsp/tracker_series.h"

#include <cstdint>
#include <optional>
#include <vector>

//! Range is in resolution cells, Doppler in bins and time in CPIs throughout, so that one set of
//! thresholds serves every radar.
namespace gr::jamrec::dsp::tracking {

//! Returns nearer than this may be reported as one: a strong return hides a weak one in its
//! sidelobes well beyond one cell.
constexpr double masking_cells = 6;

//! The fewest measurements that show a pull, and the steady flight before it.
constexpr int min_window = 12;
constexpr int min_baseline = 8;

constexpr double max_jitter = 0.12;

//! `value` less the nearest multiple of `period`.
inline double wrap(double value, double period) {
    return value - period * std::floor(value / period + 0.5);
}

struct Geometry {
    explicit Geometry(const Radar& radar);

    double samples_per_cell;
    double range_period;
    double doppler_period;
    double pulse_cells;
    double coupling; //!< cells by which one bin of Doppler displaces a compressed chirp
    double mps;      //!< one metre per second, as a range rate
    double mps2;     //!< one metre per second squared, as a Doppler rate
    double closing;  //!< range rate that one bin of Doppler implies; 0 where unknown
    //! The share by which `closing` may be out. The band that is heard may be lopsided, and
    //! `carrier` may have been given for the baseband's centre, not the chirp's.
    double closing_doubt;
    bool has_doppler; //!< enough pulses to tell Dopplers apart
    bool gated;

    double blind_rate() const { return -closing * doppler_period; }
    //! A range rate less the nearest that Doppler aliasing hides.
    double unexplained(double rate) const { return wrap(rate, blind_rate()); }
    //! Under half the slowest pull of interest (50 m/s), and above any oscillator's wander.
    double min_pull_rate() const { return 20 * mps; }
    //! The gentlest of interest is 10 m/s².
    double min_pull_acceleration() const { return 3 * mps2; }
    //! Past these no gate would follow, so a pull is believed only on the best evidence.
    double max_pull_rate() const { return 1000 * mps; }
    double max_pull_acceleration() const { return 300 * mps2; }
    //! Whether a gated window cuts the echo short. Such a return grows or fades as it moves, and
    //! is measured badly.
    bool eclipsed(double range) const {
        const double to_end = range_period / 2 - wrap(range - range_period / 2, range_period);
        return gated && to_end < 0.9 * pulse_cells;
    }
    //! By how much the range rate of a real target may differ from its Doppler's.
    double rate_tolerance() const { return std::min(5 * mps, blind_rate() / 100); }
    //! The slip that a real target at that range rate may keep up, however long we average.
    //! Clutter's skirt or a neighbour holds its Doppler off by up to a quarter of a bin.
    double slip_bias(double rate) const {
        return std::abs(closing) / 4 + closing_doubt * std::abs(rate);
    }
};

//! One row of the front end's list of returns.
struct Plot {
    double range, doppler, contrast_db, level_db;
    int row;
};

//! An alpha-beta filter on a circular axis, unwrapped.
struct Axis {
    double position = 0, rate = 0;
    Series history;
};

enum class Evidence : std::int32_t { none, split, contradiction };

//! What is known of a false track: where the target that it left is, or would be by now.
struct Pull {
    Evidence evidence;
    Line target_range; //!< in the false track's unwrapped coordinates, as is the next
    double target_doppler;
    bool target_seen_alone = true; //!< false where the pull began before the track did
    std::int64_t target_id = -1;
    bool in_range = false, in_doppler = false;
    double highest_db = 0; //!< of the false track's level
};

struct Track {
    std::int64_t id = 0;
    Axis range, doppler;
    Series slip;   //!< range less the distance that Doppler accounts for: a line, if it is real
    Series levels; //!< in decibels
    double doppler_travel = 0;
    double born = 0, last_hit = 0;
    double whole_since = 0;               //!< when it was last eclipsed
    double level_db = 0, contrast_db = 0; //!< over the floor, and over its own background
    double hit_rate = 1;
    double jitter = 0; //!< mean square innovation, as a fraction of the gate
    int hits = 0, misses = 0;
    int row = -1;        //!< of its return in this CPI
    bool sudden = false; //!< born strong, and not beside a lost or stronger track
    std::optional<Pull> pull;

    //! Clutter peaks and unrelated scenes chain into tracks too, but ragged ones.
    bool solid() const { return hits >= min_baseline && hit_rate > 0.3 && jitter < max_jitter; }
    //! A false return stands 3 dB over an echo that could be tracked.
    bool could_be_false() const { return contrast_db > 16; }
    //! How far beating scatterers may have moved it over its last `count` measurements. They make
    //! the level swell and sink as well, which a repeater's does not.
    double glint_cells(int count) const;
    //! The level that it would have were it not smeared over the cells that it crosses in a CPI.
    double strength_db() const;
    double range_at(double time) const { return range.position + range.rate * (time - last_hit); }
    double doppler_at(double time) const {
        return doppler.position + doppler.rate * (time - last_hit);
    }
};

struct Separation {
    double range, doppler;
    double size() const { return std::max(std::abs(range), std::abs(doppler)); }
};

//! Follows returns from CPI to CPI by nearest neighbour.
class Tracks {
public:
    explicit Tracks(const Geometry& geometry) : d_geometry(geometry) {}

    void update(double time, const std::vector<Plot>& returns);
    void clear() { d_tracks.clear(); }

    const Geometry& geometry() const { return d_geometry; }
    double now() const { return d_now; }
    auto begin() { return d_tracks.begin(); }
    auto end() { return d_tracks.end(); }
    Track* find(std::int64_t id);
    //! Where `track` is now, seen from `from`, the short way round.
    Separation separation(const Track& track, const Track& from) const;

private:
    struct Pairing {
        double cost;
        int track, index;
    };

    Separation gate(const Track& track) const;
    void propose(const std::vector<Plot>& returns);
    void hit(Track& track, const Plot& found);
    void start(const Plot& found);

    Geometry d_geometry;
    std::vector<Track> d_tracks; // in order of id
    std::vector<Pairing> d_pairings;
    std::vector<bool> d_taken;
    std::int64_t d_next_id = 0;
    double d_now = 0;
};

} // namespace gr::jamrec::dsp::tracking
