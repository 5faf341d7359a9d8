id: jamrec_simulated_source
label: Simulated Radar Source
category: '[Jamming Recognition]'
flags: [python, throttle]

parameters:
-   id: radar
    label: Radar Profile
    dtype: raw
    default: radar
    hide: part
-   id: scene
    label: Scene
    dtype: string
    default: tour
    options: [tour, clean, crossing, formation, unknown, SN, NP, NC, DFT, ISDR, ISRR, CI, SMSP, COMB, RGPO, VGPO, RVGPO]
    option_labels: [Tour of jamming types, No jamming, Crossing targets, Formation, Interference, SN, NP, NC, DFT, ISDR, ISRR, CI, SMSP, COMB, RGPO, VGPO, RVGPO]
-   id: busy
    label: Clutter and Leakage
    dtype: bool
    default: 'False'
    options: ['False', 'True']
    option_labels: ['No', 'Yes']
-   id: seed
    label: Seed
    dtype: int
    default: '0'
    hide: part

outputs:
-   label: out
    domain: stream
    dtype: complex

asserts:
- ${ isinstance(radar, jamrec.Radar) }
- ${ seed >= 0 }

templates:
    imports: from gnuradio import jamrec
    make: jamrec.simulated_source(${radar}, scene=${scene}, busy=${busy}, seed=${seed})

documentation: |-
    What the radar would receive from an endless simulated scene. It keeps real time where the \
    processor allows, and tags as a USRP Source does, so no Throttle is needed. Nothing is \
    transmitted.

file_format: 1
