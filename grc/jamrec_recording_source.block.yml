id: jamrec_recording_source
label: Recording Source
category: '[Jamming Recognition]'
flags: [python]

parameters:
-   id: radar
    label: Radar Profile
    dtype: raw
    default: radar
    hide: part
-   id: path
    label: File
    dtype: file_open
    default: ''
-   id: format
    label: Raw Sample Type
    dtype: string
    default: ''
    options: ['', cf32, cs16, cs8, cu8]
    option_labels: [From the file, cf32, cs16, cs8, cu8]
    hide: ${ 'none' if format else 'part' }
-   id: channel
    label: Channel
    dtype: int
    default: '0'
    hide: part
-   id: swap_iq
    label: Swap I and Q
    dtype: bool
    default: 'False'
    options: ['False', 'True']
    option_labels: ['No', 'Yes']
    hide: part
-   id: start
    label: Start (s)
    dtype: real
    default: '0'
    hide: part
-   id: duration
    label: Duration (s)
    dtype: real
    default: '0'
    hide: part

outputs:
-   label: out
    domain: stream
    dtype: complex

asserts:
- ${ isinstance(radar, jamrec.Radar) }
- ${ len(path) > 0 }
- ${ channel >= 0 }
- ${ start >= 0 and duration >= 0 }
- ${ start == 0 or radar.first_pulse is None }

templates:
    imports: from gnuradio import jamrec
    make: |-
        jamrec.recording_source(
            ${path},
            radar=${radar},
            format=${format} or None,
            channel=${channel},
            swap_iq=${swap_iq},
            start=${start} or None,
            duration=${duration} or None,
        )

documentation: |-
    Plays once any recording that `jamrec replay` reads: SigMF, raw, WAV, GNU Radio file-meta, \
    MIDAS Blue, NumPy or MATLAB. Its times, retunes and gaps become tags. A sample rate that \
    contradicts the profile is refused.

    It runs as fast as the flowgraph allows, so leave the blocks after it on Wait (file).

    Raw Sample Type is for raw files whose extension does not tell. A Duration of 0 plays to the \
    end. Records count samples from Start.

file_format: 1
