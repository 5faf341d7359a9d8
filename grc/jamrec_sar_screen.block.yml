id: jamrec_sar_screen
label: SAR False-Target Screen
category: '[Jamming Recognition]/SAR'
flags: [python]

parameters:
-   id: model
    label: Model File
    dtype: file_open
    default: ''
    hide: ${ 'none' if model else 'part' }
-   id: source
    label: Source Name
    dtype: string
    default: stream

inputs:
-   label: windows
    domain: stream
    dtype: complex
    vlen: 4096
-   label: places
    domain: stream
    dtype: int
    vlen: 5

outputs:
-   label: records
    domain: stream
    dtype: byte

templates:
    imports: from gnuradio import jamrec
    make: jamrec.sar_screen(model=${model} or None, source=${source})

documentation: |-
    Calls each target from SAR Target Detector true or false, as one JSON line. Connect it to ZMQ \
    Result Sink, or to a File Sink for a .jsonl file.

    An empty Model File means the shipped models; another replaces the one of its sort, amplitude \
    or phase. Source Name becomes each record's "file".

file_format: 1
