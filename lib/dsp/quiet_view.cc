#include "dsp/quiet_view.h"

#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {

constexpr int ranks = 5, scalars = 3 * ranks + 3;

QuietView::QuietView(const Analysis& analysis)
    : d_analysis(analysis), d_fft(analysis.radar.pulses), d_points(analysis.radar.pulses),
      d_turns(analysis.radar.pulses), d_powers(analysis.radar.pulses / 2 * most_lanes) {}

// Over `most_lanes` columns of the middle half of the pulses, where the taper can be undone.
Moments QuietView::measure(int column) {
    const DopplerRows& doppler = d_analysis.doppler;
    const int pulses = d_fft.size(), first = pulses / 4, count = pulses / 2;
    const double along = (column + most_lanes / 2.0) / d_analysis.radar.row_length();
    std::copy(doppler.diffuse.begin(), doppler.diffuse.end(), d_turns.begin());
    const int rising = (pulses + 1) / 2;
    rotate(&d_turns[0], 0, along / pulses, &d_turns[0], rising);
    rotate(&d_turns[rising], along * (rising - pulses) / pulses, along / pulses, &d_turns[rising],
           pulses - rising);
    d_phasors.assign(count, 1);
    rotate(d_phasors.data(), (first + along) / pulses, 1.0 / pulses, d_phasors.data(), count);
    Moments moments;
    with_lanes([&](auto width) {
        using L = typename decltype(width)::Lanes;
        L* points = d_points.as<L>();
        for (int lane = 0; lane < most_lanes; lane += L::width) {
            for (int row = 0; row < pulses; ++row) {
                points[row] =
                    (L::load(doppler.row(row) + column + lane) * d_turns[row]).conjugate();
            }
            d_fft(d_points);
            for (int i = 0; i < count; ++i) {
                L::write(points[d_fft.places()[first + i]].power(),
                         &d_powers[i * most_lanes + lane]);
            }
        }
        typename L::Real second = {}, fourth = {};
        float squared_totals = 0;
        for (int i = 0; i < count; ++i) {
            const float hann = 0.5f - 0.5f * d_phasors[i].real();
            const float taper = doppler.lobe == 1 ? 1 : doppler.lobe == 2 ? hann : hann * hann;
            const float gain = 1 / (taper * taper * pulses);
            typename L::Real totals = {};
            for (int lane = 0; lane < most_lanes; lane += L::width) {
                const auto power = gain * L::read(&d_powers[i * most_lanes + lane]);
                totals += power, fourth += power * power;
            }
            second += totals, squared_totals += L::total(totals) * L::total(totals);
        }
        const float samples = most_lanes * count;
        moments = {L::total(second) / samples, L::total(fourth) / samples,
                   (squared_totals - L::total(fourth)) / ((most_lanes - 1) * samples)};
    });
    return moments;
}

void QuietView::write(Scalars& whole) {
    Scalars out(whole.take(scalars), scalars);
    const int pulses = d_fft.size(), room = d_analysis.radar.row_length() / most_lanes;
    if (pulses < 8 || room == 0) {
        return;
    }
    const int places = std::min(room, std::clamp(1024 / pulses, 6, 48));
    std::vector<float> levels, bursts, within_bursts;
    for (int place = 0; place < places; ++place) {
        const Moments moments = measure(long(place) * room / places * most_lanes);
        levels.push_back(moments.second);
        bursts.push_back(std::min(moments.burstiness(), 4.f));
        within_bursts.push_back(moments.kurtosis() / std::max(moments.burstiness(), 0.5f));
    }
    const std::vector<bool>& kept = d_analysis.doppler.diffuse;
    out.put(float(std::count(kept.begin(), kept.end(), true)) / pulses);
    const float root = std::sqrt(float(places) * d_powers.size());
    out.put_soft((sum(bursts.data(), places) / places - 1) * root, 4);
    out.put_soft((sum(within_bursts.data(), places) / places - 2) * root / 2, 4);
    for (const float level : ranked(levels, ranks)) {
        out.put_ratio(level / d_analysis.map.cfar.floor());
    }
    for (const float value : ranked(bursts, ranks)) {
        out.put_soft(value - 1, 0.1f);
    }
    for (const float value : ranked(within_bursts, ranks)) {
        out.put_soft(value - 2, 0.2f);
    }
}

} // namespace gr::jamrec::dsp
