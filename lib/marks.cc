#include "marks.h"

#include <gnuradio/jamrec/tags.h>

#include <map>

namespace gr::jamrec {
namespace {

double number_of(const pmt::pmt_t& value) {
    return pmt::is_uint64(value) ? double(pmt::to_uint64(value)) : pmt::to_double(value);
}

void read_tag(const gr::tag_t& tag, std::map<uint64_t, dsp::Mark>& marks) {
    if (tag.key == tags::rx_time) {
        marks[tag.offset].time = {int64_t(number_of(pmt::tuple_ref(tag.value, 0))),
                                  number_of(pmt::tuple_ref(tag.value, 1))};
    } else if (tag.key == tags::rx_rate) {
        marks[tag.offset].rate = number_of(tag.value);
    } else if (tag.key == tags::rx_freq) {
        marks[tag.offset].frequency = number_of(tag.value);
    } else if (tag.key == tags::lost_samples) {
        marks[tag.offset].lost_samples = number_of(tag.value);
    } else if (tag.key == tags::tx_pulse) {
        marks[tag.offset].pulse = pmt::is_number(tag.value) ? number_of(tag.value) : 0.0;
    }
}

} // namespace

std::vector<dsp::Mark> marks_from(const std::vector<gr::tag_t>& stream_tags) {
    std::map<uint64_t, dsp::Mark> by_offset;
    for (const auto& tag : stream_tags) {
        try {
            read_tag(tag, by_offset);
        } catch (const std::logic_error&) {
            throw std::runtime_error("the " + pmt::write_string(tag.key) + " tag on sample " +
                                     std::to_string(tag.offset) + " holds " +
                                     pmt::write_string(tag.value) +
                                     ": rx_time takes (seconds, fraction), the others a number");
        }
    }
    std::vector<dsp::Mark> marks;
    for (auto& [offset, mark] : by_offset) {
        mark.offset = offset;
        marks.push_back(mark);
    }
    return marks;
}

} // namespace gr::jamrec
