#pragma once

#include <pybind11/pybind11.h>

//! Each file of bindings/dsp holds one `static Binding name([](pybind11::module_& m) { ... });`.
struct Binding {
    explicit Binding(void (*bind)(pybind11::module_&));
};
