id: jamrec_adf_verdict
label: ADF Verdict
category: '[Jamming Recognition]'
flags: [python]

parameters:
-   id: radar
    label: Radar Profile
    dtype: raw
    default: radar
    hide: part
-   id: model
    label: Model File
    dtype: file_open
    default: ''
    hide: ${ 'none' if model else 'part' }
-   id: background
    label: Background File
    dtype: file_open
    default: ''
    hide: ${ 'none' if background else 'part' }
-   id: vote
    label: Vote
    dtype: enum
    default: None
    options: ['None', "'weighted'", "'majority'"]
    option_labels: [Model's choice, Weighted, Majority (the paper's)]

inputs:
-   label: views
    domain: stream
    dtype: float
    vlen: ${ jamrec_grc.views_size(model) }
-   label: frames
    domain: stream
    dtype: byte
    vlen: ${ jamrec_grc.FRAME_BYTES }
-   label: scores
    domain: stream
    dtype: float
    vlen: ${ jamrec_grc.SCORES_SIZE }

outputs:
-   label: records
    domain: stream
    dtype: byte

asserts:
- ${ isinstance(radar, jamrec.Radar) }

templates:
    imports: |-
        from gnuradio import jamrec
        from gnuradio.jamrec import grc as jamrec_grc
    make: jamrec.adf_verdict(${radar}, model=${model}, background=${background}, vote=${vote})

documentation: |-
    Takes the vote of the network's three heads, weighs it against the history of returns, and \
    marks where spells of jamming start and end.

    records is a byte stream of JSON Lines, for the Jamming Display, a ZMQ Result Sink, the IQ \
    Tagger or a File Sink. Use the same Model File and Background File as the blocks before it.

file_format: 1
