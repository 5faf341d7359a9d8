id: jamrec_cfar
label: CFAR Returns
category: '[Jamming Recognition]'
flags: [python]

parameters:
-   id: radar
    label: Radar Profile
    dtype: raw
    default: radar
    hide: part
-   id: threshold_db
    label: Threshold (dB)
    dtype: real
    default: '13'
-   id: max_returns
    label: Most Returns
    dtype: int
    default: '32'

inputs:
-   label: power
    domain: stream
    dtype: float

outputs:
-   label: returns
    domain: stream
    dtype: float
    vlen: ${ 4 * max_returns }

asserts:
- ${ isinstance(radar, jamrec.Radar) }
- ${ threshold_db > 0 }
- ${ max_returns >= 1 }

templates:
    imports: from gnuradio import jamrec
    make: jamrec.cfar(${radar}, threshold_db=${threshold_db}, max_returns=${max_returns})

documentation: |-
    Lists the peaks of each Range-Doppler Map that stand Threshold above their surroundings, \
    strongest first.

    Each return is four floats: delay in samples, Doppler in cycles per pulse, dB over the local \
    background, and dB over the noise floor. Unused rows are zero.

file_format: 1
