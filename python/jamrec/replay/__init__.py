"""`jamrec replay`: the flowgraph, and what people see of it."""
