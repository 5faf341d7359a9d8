id: jamrec_iq_tagger
label: IQ Tagger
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
-   label: records
    domain: stream
    dtype: byte

outputs:
-   label: out
    domain: stream
    dtype: complex

asserts:
- ${ isinstance(radar, jamrec.Radar) }

templates:
    imports: from gnuradio import jamrec
    make: jamrec.iq_tagger(${radar}, live=${live})

documentation: |-
    Passes IQ through with each result as a "jamrec" tag, a PMT dictionary, on the first sample \
    of its CPI. Feed it the same stream as the CPI Views block.

    Samples wait for their result. With Skip, those that have waited too long pass untagged, so \
    that the radio is never held up.

file_format: 1
