id: jamrec_framer
label: CPI Framer
category: '[Jamming Recognition]'
flags: [python]

parameters:
-   id: radar
    label: Radar Profile
    dtype: raw
    default: radar
    hide: part
-   id: live
    label: When Overloaded
    dtype: bool
    default: 'False'
    options: ['False', 'True']
    option_labels: [Wait (file), Skip (radio)]

inputs:
-   label: in
    domain: stream
    dtype: complex

outputs:
-   label: cpis
    domain: stream
    dtype: complex

asserts:
- ${ isinstance(radar, jamrec.Radar) }

templates:
    imports: from gnuradio import jamrec
    make: jamrec.framer(${radar}, live=${live})

documentation: |-
    Passes whole CPIs only, as rows of int(radar.stride) samples, one for each pulse. It aligns \
    a PRI that is no whole number of samples, and drops a CPI that a gap has broken.

    A "cpi" tag marks each CPI and a "lost_samples" tag each gap.

file_format: 1
