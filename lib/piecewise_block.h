#pragma once

#include <gnuradio/block.h>

namespace gr::jamrec {

//! A block whose kernel works on pieces at fixed places in the stream, so that its output does not
//! depend on where the scheduler cuts.
class piecewise_block : virtual public gr::block {
public:
    void forecast(int noutput_items, gr_vector_int& required) override;
    int general_work(int noutput_items, gr_vector_int& ninput_items,
                     gr_vector_const_void_star& inputs, gr_vector_void_star& outputs) final;

protected:
    //! In items: a piece reads `span`, the next starts `step` later, and each writes `produced`.
    struct shape {
        int step, span, produced;
        //! Also work on the short pieces at the end. Only for blocks with produced == step.
        bool flushes = false;
    };

    void set_shape(shape piece);

    //! Works on `pieces` pieces in a row, from `available` input items.
    virtual void transform(const void* in, int available, int pieces, void* out) = 0;

private:
    shape d_piece{};
};

} // namespace gr::jamrec
