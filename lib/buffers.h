#pragma once

#include <gnuradio/block.h>
#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>

namespace gr::jamrec {

//! Makes the buffers that feed a block hold `items`, so that users need not tune them.
//!
//! The only handle that a reader has on them is its relative rate: GNU Radio makes them twice as
//! long as the input for one output multiple. The block must then move its tags itself.
inline void enlarge_input_buffer(gr::block& block, int64_t items) {
    block.set_tag_propagation_policy(gr::block::TPP_DONT);
    block.set_relative_rate(2 * uint64_t(block.output_multiple()), uint64_t(items));
}

//! Has the system find memory for a buffer now, and not page by page under the first samples.
inline void touch_pages(gr::buffer& buffer) {
    const volatile char* bytes = buffer.base();
    for (size_t at = 0; at < buffer.bufsize() * buffer.get_sizeof_item(); at += 4096) {
        [[maybe_unused]] const char byte = bytes[at];
    }
}

//! How many items wait on the first input, and whether its source has finished.
//!
//! The scheduler silently drops a remainder smaller than the forecast, so a block that wants the
//! last samples has to ask.
inline std::pair<int, bool> input_state(gr::block& block) {
    const auto reader = block.detail()->input(0);
    gr::thread::scoped_lock lock(*reader->mutex());
    return {reader->items_available(), reader->done()};
}

//! Whether nothing will follow the `offered` items.
inline bool is_all_the_rest(gr::block& block, int offered) {
    return input_state(block) == std::pair(offered, true);
}

//! The signature of one stream whose items are `length` values of T.
template <class T>
gr::io_signature::sptr stream_of(int length = 1) {
    return gr::io_signature::make(1, 1, length * sizeof(T));
}

} // namespace gr::jamrec
