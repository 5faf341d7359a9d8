id: jamrec_display
label: QT GUI Jamming Display
category: '[Jamming Recognition]'
flags: [python, need_qt_gui]

parameters:
-   id: radar
    label: Radar Profile
    dtype: raw
    default: radar
    hide: part
-   id: model
    label: Model File
    dtype: file_open
    default: ''
    hide: ${ 'none' if model else 'part' }
-   id: history_cpis
    label: History (CPIs)
    dtype: int
    default: '300'
    hide: part
-   id: gui_hint
    label: GUI Hint
    dtype: gui_hint
    hide: part

inputs:
-   label: records
    domain: stream
    dtype: byte
-   label: views
    domain: stream
    dtype: float
    vlen: ${ jamrec_grc.views_size(model) }

asserts:
- ${ isinstance(radar, jamrec.Radar) }
- ${ 10 <= history_cpis <= 10000 }

templates:
    imports: |-
        from gnuradio import jamrec
        from gnuradio.jamrec import grc as jamrec_grc
    make: |-
        jamrec.display_sink(${radar}, model=${model}, history_cpis=${history_cpis})
        <% win = 'self._%s_win' % id %>\
        ${win} = self.${id}.widget
        ${gui_hint() % win}

documentation: |-
    Shows the verdict, its history, and both pictures of the latest CPI: time and frequency \
    after pulse compression (PC-TF), and range and Doppler (RD).

    Wire both inputs from the Jamming Recognizer, or from the ADF Verdict and CPI Views. Model \
    File must be the same as theirs.

file_format: 1
