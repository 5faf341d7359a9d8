id: jamrec_stft
label: STFT Power
category: '[Jamming Recognition]'
flags: [python]

parameters:
-   id: size
    label: FFT Size
    dtype: int
    default: '32'
-   id: hop
    label: Hop (samples)
    dtype: int
    default: '32'
-   id: taper
    label: Taper
    dtype: enum
    default: hann
    options: [none, hann, hamming]
    option_labels: [None, Hann, Hamming]

inputs:
-   label: in
    domain: stream
    dtype: complex

outputs:
-   label: power
    domain: stream
    dtype: float
    vlen: ${ size }

asserts:
- ${ size >= 2 }
- ${ hop >= 1 }

templates:
    imports: from gnuradio import jamrec
    make: jamrec.stft(size=${size}, hop=${hop}, taper='${taper}')

documentation: |-
    A short-time Fourier transform: one spectrum of linear power, with 0 Hz in the middle, every \
    Hop samples. After a Pulse Compressor it gives the PC-TF picture.

file_format: 1
