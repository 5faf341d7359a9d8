id: jamrec_pulse_compressor
label: Pulse Compressor
category: '[Jamming Recognition]'
flags: [python]

parameters:
-   id: radar
    label: Radar Profile
    dtype: raw
    default: radar
    hide: part
-   id: taper
    label: Taper
    dtype: enum
    default: none
    options: [none, hann, hamming]
    option_labels: [None, Hann, Hamming]

inputs:
-   label: in
    domain: stream
    dtype: complex

outputs:
-   label: out
    domain: stream
    dtype: complex

asserts:
- ${ isinstance(radar, jamrec.Radar) }

templates:
    imports: from gnuradio import jamrec
    make: jamrec.pulse_compressor(${radar}, taper='${taper}')

documentation: |-
    The radar's matched filter, running across pulse boundaries. An echo that starts at sample n \
    peaks at sample n.

    A taper lowers the range sidelobes and widens the peak.

file_format: 1
