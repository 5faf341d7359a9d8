id: jamrec_classifier
label: MDFNet Classifier
category: '[Jamming Recognition]'
flags: [python]

parameters:
-   id: model
    label: Model File
    dtype: file_open
    default: ''
    hide: ${ 'none' if model else 'part' }
-   id: device
    label: Device
    dtype: enum
    default: auto
    options: [auto, cpu, cuda]
    option_labels: [Automatic, CPU, GPU]

inputs:
-   label: views
    domain: stream
    dtype: float
    vlen: ${ jamrec_grc.views_size(model) }

outputs:
-   label: scores
    domain: stream
    dtype: float
    vlen: ${ jamrec_grc.SCORES_SIZE }

asserts:
- ${ jamrec_grc.views_size(model) > 0 }

templates:
    imports: |-
        from gnuradio import jamrec
        from gnuradio.jamrec import grc as jamrec_grc
    make: jamrec.classifier(model=${model}, device='${device}')

documentation: |-
    Runs the network on each CPI's views, and gives the outputs of its three heads to the ADF \
    Verdict.

    Leave Model File empty for the shipped model. A CPU uses ONNX Runtime; a GPU needs PyTorch.

file_format: 1
