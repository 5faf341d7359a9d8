id: jamrec_sar_detect
label: SAR Target Detector
category: '[Jamming Recognition]/SAR'
flags: [python]

parameters:
-   id: rows
    label: Image Rows
    dtype: int
    default: '1536'
-   id: columns
    label: Image Columns
    dtype: int
    default: int(radar.stride)
-   id: threshold_db
    label: Threshold (dB)
    dtype: real
    default: '12'

inputs:
-   label: image
    domain: stream
    dtype: complex

outputs:
-   label: windows
    domain: stream
    dtype: complex
    vlen: 4096
-   label: places
    domain: stream
    dtype: int
    vlen: 5

asserts:
- ${ rows >= 8 and columns >= 8 }
- ${ threshold_db > 0 }

templates:
    imports: from gnuradio import jamrec
    make: jamrec.sar_detect(${rows}, ${columns}, threshold_db=${threshold_db})

documentation: |-
    Finds what stands Threshold above its clutter in each image from SAR Focus.

    For each target it gives a complex 64 x 64 window with a peak of 1, and its place: the image's \
    number, then left, top, right and bottom in pixels.

file_format: 1
