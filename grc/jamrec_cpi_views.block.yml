id: jamrec_cpi_views
label: CPI Views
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
-   id: threads
    label: Threads
    dtype: int
    default: '0'
    hide: part

inputs:
-   label: in
    domain: stream
    dtype: complex

outputs:
-   label: views
    domain: stream
    dtype: float
    vlen: ${ jamrec_grc.views_size(model) }
-   label: frames
    domain: stream
    dtype: byte
    vlen: ${ jamrec_grc.FRAME_BYTES }

asserts:
- ${ isinstance(radar, jamrec.Radar) }
- ${ threads >= 0 }

templates:
    imports: |-
        from gnuradio import jamrec
        from gnuradio.jamrec import grc as jamrec_grc
    make: |-
        jamrec.cpi_views(
            ${radar},
            format=jamrec_grc.views_format(${model}),
            background=${background},
            live=${live},
            threads=${threads},
        )

documentation: |-
    Cuts raw IQ into CPIs and makes the views that the network sees. It follows rx_time and \
    rx_freq tags across gaps and retunes. Do not put a Pulse Compressor or a CPI Framer before \
    it.

    views goes to the MDFNet Classifier and the ADF Verdict. frames, which says where each CPI \
    lies, goes to the ADF Verdict.

    Give it the same Model File (which decides the kind of views) and Background File as the \
    blocks after it. Threads: 0 chooses.

file_format: 1
