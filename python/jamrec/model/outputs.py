"""The columns of a network's output.

For each head (PC-TF, RD, fused) come the logits of the types and then those of `PRESENCE`; the
two are separate softmaxes. The last column is the estimate of `jnr_db`.
"""

HEAD_COUNT = 3
PRESENCE = ("none", "jamming", "unknown")
JNR_SCALE_DB = 10.0


def output_size(type_count: int) -> int:
    return HEAD_COUNT * (type_count + len(PRESENCE)) + 1
