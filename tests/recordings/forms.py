"""Saves samples in every form that jamrec reads, by other code than jamrec's wherever it exists."""

import json
import struct
import wave

import numpy as np

RATE = 2e6
PER_PULSE = 100


def eight_bit_noise(count, seed=0):
    """Values that every sample type holds exactly."""
    parts = np.random.default_rng(seed).integers(-128, 128, 2 * count)
    return (parts / 128).astype(np.float32).view(np.complex64)


def encoded(iq, dtype):
    dtype, parts = np.dtype(dtype), np.ascontiguousarray(iq).view(np.float32).astype(np.float64)
    if dtype.kind != "f":
        parts = (parts + (dtype.kind == "u")) * 2.0 ** (8 * dtype.itemsize - 1)
    return parts.astype(dtype).tobytes()


def raw(path, iq, dtype="<f4"):
    path.write_bytes(encoded(iq, dtype))
    return path


def sigmf_pair(base, data, captures=(), annotations=(), **fields):
    fields = {"datatype": "cf32_le", "version": "1.2.0", "sample_rate": RATE} | fields
    metadata = {
        "global": _core(fields),
        "captures": [_core(capture) for capture in captures],
        "annotations": [_core(annotation) for annotation in annotations],
    }
    (base.parent / fields.get("dataset", f"{base.name}.sigmf-data")).write_bytes(data)
    meta_path = base.with_name(f"{base.name}.sigmf-meta")
    meta_path.write_text(json.dumps(metadata))
    return meta_path


def _core(fields):
    return {f"core:{key}": value for key, value in fields.items() if value is not None}


def sigmf_archive(path, iq, rate=RATE):
    import sigmf

    recording = sigmf.fromarray(iq)
    recording.set_global_field("core:sample_rate", rate)
    recording.archive(path, compression={".gz": "gz", ".xz": "xz", ".zip": "zip"}.get(path.suffix))
    return path


def wav(path, data, width=2, channels=2, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, width, round(rate), 0, "NONE", ""))
        file.writeframes(data)
    return path


def chunk(name, data, size=None):
    return name + struct.pack("<I", len(data) if size is None else size) + data


def riff(path, *chunks, tag=1, bits=16, magic=b"RIFF", first=b"", rate=RATE):
    fmt = struct.pack("<HHIIHH", tag, 2, round(rate), 0, bits // 4, bits)
    path.write_bytes(chunk(magic, b"WAVE" + first + chunk(b"fmt ", fmt) + b"".join(chunks)))
    return path


def rf64(path, iq, rate=RATE):
    data = encoded(iq, "<f4")
    sizes = chunk(b"ds64", struct.pack("<QQQI", 0, len(data), len(iq), 0))
    chunks = chunk(b"data", data, 0xFFFFFFFF), chunk(b"LIST", b"INFO")
    return riff(path, *chunks, tag=3, bits=32, magic=b"RF64", first=sizes, rate=rate)


def blue(path, data, kind=b"CF", order="<", rate=RATE, timecode=0.0):
    header = bytearray(512)
    header[:12] = b"BLUE" + 2 * (b"EEEI" if order == "<" else b"IEEE")
    struct.pack_into(f"{order}ddi2shd", header, 32, 512, len(data), 1000, kind, 0, timecode)
    struct.pack_into(f"{order}ddi", header, 256, 0, 1 / rate, 1)
    path.write_bytes(header + data + b"padding to a whole block")
    return path


def file_meta(path, iq, detached=False, tags=(), rate=RATE):
    import pmt
    from gnuradio import blocks, gr

    tags = [gr.python_to_tag((at, pmt.intern(key), value, pmt.PMT_F)) for at, key, value in tags]
    sink = blocks.file_meta_sink(
        8, str(path), rate, 1, blocks.GR_FILE_FLOAT, True, len(iq) // 3, pmt.make_dict(), detached
    )
    flowgraph = gr.top_block()
    flowgraph.connect(blocks.vector_source_c(iq, tags=tags), sink)
    flowgraph.run()
    sink.close()
    return path


def npy(path, array):
    np.save(path, array)
    return path


def mat(path, **variables):
    import scipy.io

    scipy.io.savemat(path, variables, do_compression=True)
    return path


def mat73(path, **variables):
    import h5py

    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            stored = np.ascontiguousarray(np.atleast_2d(value).T)
            parts = [("real", stored.real.dtype), ("imag", stored.real.dtype)]
            file[name] = stored.view(parts) if np.iscomplexobj(stored) else stored
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    return path


def every_form(folder, iq, per_pulse=PER_PULSE, rate=RATE):
    """The same samples, saved once in each form."""
    pulses = iq.reshape(-1, per_pulse)
    pcm24 = np.frombuffer(encoded(iq, "<i4"), np.uint8).reshape(-1, 4)[:, 1:].tobytes()
    return [
        raw(folder / "a.cf32", iq),
        raw(folder / "a.CS16", iq, "<i2"),
        raw(folder / "a.sc8", iq, "i1"),
        raw(folder / "a.cu8", iq, "u1"),
        sigmf_pair(folder / "pair", encoded(iq, ">i2"), datatype="ci16_be", sample_rate=rate),
        *(sigmf_archive(folder / f"b.sigmf{end}", iq, rate) for end in ("", ".gz", ".xz", ".zip")),
        wav(folder / "8.wav", encoded(iq, "u1"), 1, rate=rate),
        wav(folder / "16.WAV", encoded(iq, "<i2"), rate=rate),
        wav(folder / "24.wav", pcm24, 3, rate=rate),
        rf64(folder / "rf64.wav", iq, rate),
        blue(folder / "little.tmp", encoded(iq, "<f4"), rate=rate),
        blue(folder / "big.blue", encoded(iq, ">i2"), b"CI", ">", rate),
        file_meta(folder / "inline.dat", iq, rate=rate),
        file_meta(folder / "detached.dat", iq, detached=True, rate=rate),
        npy(folder / "vector.npy", iq.astype(">c16")),
        npy(folder / "rows.npy", pulses),
        npy(folder / "columns.npy", pulses.T.copy()),
        npy(folder / "fortran-rows.npy", np.asfortranarray(pulses)),
        npy(folder / "fortran-columns.npy", pulses.T),
        mat(folder / "vector.mat", x=iq, fs=rate),
        mat(folder / "rows.mat", x=pulses.astype(complex)),
        mat(folder / "columns.mat", x=pulses.T, ranges=np.arange(per_pulse)),
        mat73(folder / "vector73.mat", x=iq, Fs=rate),
        mat73(folder / "rows73.mat", x=pulses),
        mat73(folder / "columns73.mat", x=pulses.T.astype(complex)),
    ]
