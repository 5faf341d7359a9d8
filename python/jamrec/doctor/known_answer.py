"""The last check: simulated jamming of known types, through a real flowgraph."""

from .finding import Finding, probe

TRUTH = ("none", "DFT", "ISRR", "SMSP")


def check_known_answer() -> Finding:
    result = probe(f"from {__name__} import classify; print(*classify())")
    found = tuple(result.output.rpartition("\n")[2].split())
    if result.passed and found == TRUTH:
        return Finding("ok", "Known answer", f"{', '.join(found)}: all as simulated")
    detail = f"simulated {TRUTH}, but found {found}" if result.passed else result.cause
    return Finding("fail", "Known answer", detail, "install gr-jamrec again, with its model")


def classify() -> list[str]:
    """One CPI for each of `TRUTH`."""
    import numpy as np
    from gnuradio import blocks, gr

    from ..blocks.chain import recognition_chain
    from ..simulation.radars import RAJ_RADAR
    from ..simulation.stream import SceneStream, Spell, Target

    spells = [Spell(label, index, 1) for index, label in enumerate(TRUTH) if label != "none"]
    scene = SceneStream(RAJ_RADAR, 0, [Target(300.0, 100.0, 0.0)], spells)
    iq = np.concatenate([scene.cpi(index).iq for index in range(len(TRUTH))])

    found: list[str] = []
    chain = recognition_chain(RAJ_RADAR)
    chain.subscribe(
        lambda batch: found.extend(r["label"] for r in batch.records if r["type"] == "cpi")
    )
    graph = gr.top_block()
    graph.connect(blocks.vector_source_c(iq), chain)
    graph.run()
    if chain.error is not None:
        raise chain.error
    return found
