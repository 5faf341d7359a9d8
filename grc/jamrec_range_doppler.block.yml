id: jamrec_range_doppler
label: Range-Doppler Map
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
    default: hann
    options: [none, hann, hamming]
    option_labels: [None, Hann, Hamming]

inputs:
-   label: cpis
    domain: stream
    dtype: complex

outputs:
-   label: power
    domain: stream
    dtype: float

asserts:
- ${ isinstance(radar, jamrec.Radar) }

templates:
    imports: from gnuradio import jamrec
    make: jamrec.range_doppler(${radar}, taper='${taper}')

documentation: |-
    Takes compressed CPIs from the CPI Framer and gives linear power: radar.pulses Doppler rows, \
    with zero in the middle, of int(radar.stride) range cells each.

    The taper runs across the pulses and lowers the Doppler sidelobes.

file_format: 1
