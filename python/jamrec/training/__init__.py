"""Training. `loop`, `task`, `stream` and `pool` are generic; the rest trains MDFNet."""
