#include "piecewise_block.h"

#include "buffers.h"

namespace gr::jamrec {

void piecewise_block::set_shape(shape piece) {
    constexpr int64_t buffer_bytes = 4 << 20, least_pieces = 3;
    d_piece = piece;
    set_output_multiple(piece.produced);
    const int64_t inputs = buffer_bytes / input_signature()->sizeof_stream_item(0);
    const int64_t outputs = buffer_bytes / output_signature()->sizeof_stream_item(0);
    enlarge_input_buffer(*this, std::max(inputs, least_pieces * piece.span));
    set_min_output_buffer(0, std::max(outputs, least_pieces * piece.produced));
}

void piecewise_block::forecast(int, gr_vector_int& required) {
    required[0] = d_piece.flushes && input_state(*this).second ? 0 : d_piece.span;
}

int piecewise_block::general_work(int noutput_items, gr_vector_int& ninput_items,
                                  gr_vector_const_void_star& inputs, gr_vector_void_star& outputs) {
    const int available = ninput_items[0];
    const bool flushing = d_piece.flushes && is_all_the_rest(*this, available);
    const int needed = flushing ? 1 : d_piece.span;
    if (available < needed) {
        return flushing ? WORK_DONE : 0;
    }
    const int pieces =
        std::min((available - needed) / d_piece.step + 1, noutput_items / d_piece.produced);
    transform(inputs[0], available, pieces, outputs[0]);

    const auto outputs_for = [this](int64_t items) {
        return items * d_piece.produced / d_piece.step;
    };
    const int consumed = std::min(pieces * d_piece.step, available);
    std::vector<gr::tag_t> passing;
    get_tags_in_window(passing, 0, 0, consumed);
    for (auto& tag : passing) {
        tag.offset = nitems_written(0) + outputs_for(tag.offset - nitems_read(0));
        add_item_tag(0, tag);
    }
    consume(0, consumed);
    return outputs_for(consumed);
}

} // namespace gr::jamrec
