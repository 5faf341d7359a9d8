id: jamrec_zmq_sink
label: ZMQ Result Sink
category: '[Jamming Recognition]'
flags: [python]

parameters:
-   id: address
    label: Address
    dtype: string
    default: tcp://127.0.0.1:5555
-   id: encoding
    label: Encoding
    dtype: string
    default: json
    options: [json, pmt]
    option_labels: [JSON, PMT]
-   id: live
    label: Slow Subscriber
    dtype: bool
    default: 'False'
    options: ['False', 'True']
    option_labels: [Is waited for (file), Misses records (radio)]
-   id: wait_for_subscriber
    label: Wait for Subscriber
    dtype: bool
    default: 'False'
    options: ['False', 'True']
    option_labels: ['No', 'Yes']
    hide: part

inputs:
-   label: records
    domain: stream
    dtype: byte

asserts:
- ${ len(address) > 0 }
- ${ encoding in ('json', 'pmt') }

templates:
    imports: from gnuradio import jamrec
    make: |-
        jamrec.zmq_sink(
            ${address},
            encoding=${encoding},
            live=${live},
            wait_for_subscriber=${wait_for_subscriber},
        )

documentation: |-
    Publishes records. JSON is for `jamrec watch` and programs in any language: two frames, the \
    record's type and the record. PMT is for GNU Radio's ZMQ SUB Message Source.

    The default address can be reached from this machine only. Anyone who can reach an address \
    can read the results.

    ZMQ discards what is sent before a subscriber joins: set Wait for Subscriber when replaying \
    a file.

file_format: 1
