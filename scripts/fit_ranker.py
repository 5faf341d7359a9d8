"""Fits the perceptron that ranks places for anchors, and writes lib/dsp/ranker_weights.h.

Run it after changing the survey's cues. Then raise the views' version and train the model again.
"""

import argparse
import copy
import os
import subprocess
from pathlib import Path

import numpy as np
import torch
from gnuradio.jamrec import _dsp
from gnuradio.jamrec.evaluation.workers import parallel_map
from gnuradio.jamrec.simulation import radars, recipes
from gnuradio.jamrec.simulation.dice import chance, pick

HEADER = Path(__file__).parent.parent / "lib/dsp/ranker_weights.h"
FIRST, SECOND, STEPS, BATCH = 64, 32, 40_000, 128


def places(index: int) -> np.ndarray:
    """A row for each place in one jammed scene: its cues, then how well it shows the jammer."""
    rng = np.random.default_rng(index)
    pulses = radars.draw_few_pulses(rng) if chance(rng, 0.15) else radars.draw_pulses(rng)
    kind = pick(rng, (*[recipes.busy_scene] * 10, recipes.quiet_scene, recipes.imaging_scene))
    radar = radars.draw_radar(rng, pulses, imaging=kind is recipes.imaging_scene)
    scene = kind(rng, radar)
    recipes.add_wide_jammer(scene, pick(rng, recipes.BUSY_TYPES))
    (placed,) = scene.jammers
    alone = copy.copy(scene.canvas)
    alone.iq = np.zeros_like(alone.iq)
    samples = scene.received()
    rng.bit_generator.state = placed.dice
    placed.jammer.add(rng, alone, placed.path, placed.power * scene.receiver.gain**2)
    found = _dsp.survey(radar.native(), samples, alone.iq)
    if not found or placed.jammer.span == (0, 0):  # a barrage is everywhere
        return np.zeros((0, _dsp.CUES + 1), np.float32)
    cues, purity, coverage = map(np.array, zip(*found, strict=True))
    shown = np.minimum(purity / 0.4, 1) * np.minimum(coverage / coverage.max(initial=1e-9) / 0.5, 1)
    return np.c_[cues, shown].astype(np.float32)


def fit(scenes: list[np.ndarray]) -> torch.nn.Sequential:
    """In each scene the places compete, with one another and with a logit of zero for "none"."""
    rows = torch.from_numpy(np.concatenate(scenes))
    counts = torch.tensor([len(scene) for scene in scenes])
    members = torch.arange(len(rows)).split(counts.tolist())
    torch.manual_seed(0)
    network = torch.nn.Sequential(
        torch.nn.Linear(_dsp.CUES, FIRST),
        torch.nn.ReLU(),
        torch.nn.Linear(FIRST, SECOND),
        torch.nn.ReLU(),
        torch.nn.Linear(SECOND, 1),
    )
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.015, total_steps=STEPS)
    for _ in range(STEPS):
        chosen = torch.randint(len(scenes), (BATCH,))
        batch = rows[torch.cat([members[scene] for scene in chosen])]
        owners = torch.repeat_interleave(counts[chosen])
        odds, shown = network(batch[:, :-1])[:, 0].clamp(max=30).exp(), batch[:, -1]
        best = torch.zeros(BATCH).scatter_reduce(0, owners, shown, "amax")
        right = (1 - best).index_add(0, owners, odds * shown**2) + 1e-6
        optimizer.zero_grad()
        (torch.ones(BATCH).index_add(0, owners, odds) / right).log().mean().backward()
        optimizer.step()
        schedule.step()
    return network


def header(network: torch.nn.Sequential) -> str:
    tables = {
        f"{name}_{kind}": table.t()
        for name, layer in zip(("first", "second", "last"), network[::2], strict=True)
        for kind, table in layer.named_parameters()
    }
    lines = [
        f"constexpr float {name}[] = {{{', '.join(f'{x:.3f}' for x in table.flatten())}}};"
        for name, table in tables.items()
    ]
    opening = "// Written by scripts/fit_ranker.py.\n#pragma once\n\n"
    return opening + "namespace gr::jamrec::dsp::ranker {\n\n" + "\n".join(lines) + "\n\n}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=50_000, help="about 5 ms each")
    scenes = parallel_map(places, range(parser.parse_args().scenes), os.cpu_count() or 1)
    HEADER.write_text(header(fit([scene for scene in scenes if len(scene)])))
    subprocess.run(["clang-format", "-i", HEADER], check=True)


if __name__ == "__main__":
    main()
