"""Live reception: radios, the supervised run, event capture and the watcher."""
