id: jamrec_recognition_chain
label: Jamming Recognizer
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
-   id: vote
    label: Vote
    dtype: enum
    default: None
    options: ['None', "'weighted'", "'majority'"]
    option_labels: [Model's choice, Weighted, Majority (the paper's)]
    hide: part
-   id: device
    label: Device
    dtype: enum
    default: auto
    options: [auto, cpu, cuda]
    option_labels: [Automatic, CPU, GPU]
    hide: part
-   id: tag_iq
    label: Tagged IQ Output
    dtype: bool
    default: 'False'
    options: ['False', 'True']
    option_labels: ['No', 'Yes']
    hide: part
-   id: zmq_address
    label: ZMQ Address
    dtype: string
    default: ''
    hide: ${ 'none' if zmq_address else 'part' }
-   id: encoding
    label: Encoding
    dtype: string
    default: json
    options: [json, pmt]
    option_labels: [JSON, PMT]
    hide: ${ 'none' if zmq_address else 'all' }
-   id: wait_for_subscriber
    label: Wait for Subscriber
    dtype: bool
    default: 'False'
    options: ['False', 'True']
    option_labels: ['No', 'Yes']
    hide: ${ 'part' if zmq_address else 'all' }

inputs:
-   label: in
    domain: stream
    dtype: complex

outputs:
-   label: records
    domain: stream
    dtype: byte
    optional: true
-   label: views
    domain: stream
    dtype: float
    vlen: ${ jamrec_grc.views_size(model) }
    optional: true
-   label: iq
    domain: stream
    dtype: complex
    optional: true
    hide: ${ not tag_iq }

asserts:
- ${ isinstance(radar, jamrec.Radar) }
- ${ jamrec_grc.views_size(model) > 0 }
- ${ encoding in ('json', 'pmt') }

templates:
    imports: |-
        from gnuradio import jamrec
        from gnuradio.jamrec import grc as jamrec_grc
    make: |-
        jamrec.recognition_chain(
            ${radar},
            model=${model},
            device='${device}',
            background=${background},
            vote=${vote},
            live=${live},
            zmq_address=${zmq_address},
            encoding=${encoding},
            wait_for_subscriber=${wait_for_subscriber},
            outputs=('records', 'views', 'iq') if ${tag_iq} else ('records', 'views'),
        )

documentation: |-
    The whole chain in one block: raw IQ in, the jamming type of every CPI out. Wire only the \
    outputs that you need.

    records: results as JSON Lines, for the Jamming Display, a ZMQ Result Sink or a File Sink. \
    views: what the network saw, for the display. iq: the input, with a "jamrec" tag on the \
    first sample of each CPI.

    When Overloaded: with Wait, every CPI is classified. Choose Skip for a radio, which cannot \
    wait: whole CPIs are then skipped and counted.

    Leave Model File empty for the shipped model. Background File comes from `jamrec calibrate`. \
    A ZMQ Address such as tcp://127.0.0.1:5555 publishes the records, for `jamrec watch` or any \
    subscriber.

file_format: 1
