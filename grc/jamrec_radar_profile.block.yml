id: jamrec_radar_profile
label: Radar Profile
category: '[Jamming Recognition]'
flags: [python, show_id, not_dsp, disable_bypass]

parameters:
-   id: source
    label: Source
    dtype: enum
    default: typed
    options: [typed, file]
    option_labels: [Typed here, Profile file]
    hide: part
-   id: path
    label: Profile File
    dtype: file_open
    default: ''
    hide: ${ 'none' if source == 'file' else 'all' }
-   id: true_rate
    label: Sample Rate (S/s)
    dtype: real
    default: '0'
    hide: ${ 'all' if source != 'file' else 'none' if true_rate else 'part' }
-   id: sample_rate
    label: Sample Rate (S/s)
    dtype: real
    default: 2e6
    hide: ${ 'all' if source == 'file' else 'none' }
-   id: bandwidth
    label: Bandwidth (Hz)
    dtype: real
    default: 1.2e6
    hide: ${ 'all' if source == 'file' else 'none' }
-   id: pulse_width
    label: Pulse Width (s)
    dtype: real
    default: 200e-6
    hide: ${ 'all' if source == 'file' else 'none' }
-   id: pri
    label: PRI (s)
    dtype: real
    default: 1e-3
    hide: ${ 'all' if source == 'file' else 'none' }
-   id: pulses
    label: Pulses per CPI
    dtype: int
    default: '64'
    hide: ${ 'all' if source == 'file' else 'none' }
-   id: sweep
    label: Sweep
    dtype: enum
    default: up
    options: [up, down]
    option_labels: [Up, Down]
    hide: ${ 'all' if source == 'file' else 'part' }
-   id: offset
    label: Chirp Centre (Hz)
    dtype: real
    default: '0'
    hide: ${ 'all' if source == 'file' else 'part' }
-   id: carrier
    label: Carrier (Hz)
    dtype: real
    default: 1.3e9
    hide: ${ 'all' if source == 'file' else 'none' }
-   id: window
    label: Range Gate (samples)
    dtype: int
    default: '0'
    hide: ${ 'all' if source == 'file' else 'part' }
-   id: first_pulse
    label: First Pulse (sample)
    dtype: raw
    default: None
    hide: ${ 'all' if source == 'file' else 'part' }

value: >-
    ${ jamrec_grc.radar_from_file(path, true_rate) if source == 'file' else jamrec.Radar(
    sample_rate=sample_rate, bandwidth=bandwidth, pulse_width=pulse_width, pri=pri, pulses=pulses,
    sweep=sweep, offset=offset, carrier=carrier or None, window=window or None,
    first_pulse=first_pulse) }

asserts:
- ${ source == 'file' or 0 < bandwidth <= sample_rate }
- ${ source == 'file' or 0 < pulse_width <= pri }

templates:
    imports: |-
        from gnuradio import jamrec
        from gnuradio.jamrec import grc as jamrec_grc
    var_make: |-
        % if source == 'file':
        self.${id} = ${id} = jamrec_grc.radar_from_file(${path}, ${true_rate})
        % else:
        self.${id} = ${id} = jamrec.Radar(
            sample_rate=${sample_rate},
            bandwidth=${bandwidth},
            pulse_width=${pulse_width},
            pri=${pri},
            pulses=${pulses},
            sweep='${sweep}',
            offset=${offset},
            carrier=${carrier} or None,
            window=${window} or None,
            first_pulse=${first_pulse},
        )
        % endif

documentation: |-
    Describes the radar once, for all the other blocks. They look for a profile with the ID \
    "radar" unless told otherwise, and other blocks can use its values, such as \
    radar.sample_rate.

    Profile File is the TOML file that the jamrec commands read and `jamrec inspect -o` writes. \
    With a file, a Sample Rate other than 0 replaces the file's. A measured reference pulse \
    needs a file.

    Chirp Centre is relative to the tuned frequency. Carrier is needed for velocities; 0 means \
    unknown. Range Gate is the number of samples stored per pulse; 0 means continuous. First \
    Pulse is a sample at which a pulse was sent, or None.

file_format: 1
