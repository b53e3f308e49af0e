segno: 1
process: start-beside-work
do:
  - flow:
      - pick:
          - {onMessage: open, do: [empty]}
          - {onAlarm: 1h, do: [empty]}   # error: onAlarm
        createInstance: true
        name: start
      - {log: fine, after: start}
      - sequence:
          - log: early   # error: start activity
          - log: also
