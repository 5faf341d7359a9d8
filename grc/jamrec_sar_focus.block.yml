id: jamrec_sar_focus
label: SAR Focus
category: '[Jamming Recognition]/SAR'
flags: [python]

parameters:
-   id: radar
    label: Radar Profile
    dtype: raw
    default: radar
-   id: velocity_mps
    label: Platform Velocity (m/s)
    dtype: real
    default: '7062'
-   id: near_range_m
    label: Near Range (m)
    dtype: real
    default: 988.7e3
-   id: pulses
    label: Pulses per Image
    dtype: int
    default: '1536'
-   id: doppler_centroid_hz
    label: Doppler Centroid (Hz)
    dtype: raw
    default: None
    hide: part
-   id: autofocus
    label: Autofocus
    dtype: bool
    default: 'True'
    options: ['False', 'True']
    option_labels: ['No', 'Yes']
    hide: part

inputs:
-   label: echoes
    domain: stream
    dtype: complex

outputs:
-   label: image
    domain: stream
    dtype: complex

asserts:
- ${ isinstance(radar, jamrec.Radar) and radar.carrier is not None }
- ${ velocity_mps > 0 and near_range_m > 0 }
- ${ pulses >= 8 }

templates:
    imports: from gnuradio import jamrec
    make: |-
        jamrec.sar_focus(
            ${radar},
            velocity_mps=${velocity_mps},
            near_range_m=${near_range_m},
            pulses=${pulses},
            doppler_centroid_hz=${doppler_centroid_hz},
            autofocus=${autofocus},
        )

documentation: |-
    Focuses stripmap echoes by the range-Doppler algorithm. The stream must begin on a pulse's \
    first stored sample. Each image has a row for each pulse and a column for each sample.

    Near Range is the slant range of that first sample. A Doppler Centroid of None is estimated, \
    with its ambiguity, from the first image; Autofocus refines the velocity there by up to 1%.

    Images do not overlap, so rows within half an aperture of either end are less sharp.

file_format: 1
