process: energy-usage.yaml
tests:
  - name: a report within the limit raises no alert
    steps:
      - send: report
        with:
          $xml: <report xmlns="urn:example:energy" site="S1"><reading meter="a">1200.5</reading><reading meter="b">99</reading></report>
    expect:
      status: completed
      output: &within {$xml: '<verdict xmlns="urn:example:energy" site="S1" kWh="1299.5" limit="5000">within</verdict>'}
      replies: [{to: report, with: *within}]
      calls: [{to: archive.store, with: *within}]

  - name: exactly the limit is within it, though these add up to 5000.000000000001 in binary
    steps:
      - send: report
        with:
          $xml: |
            <report xmlns="urn:example:energy" site="S1">
              <reading meter="a">2424.3</reading>
              <reading meter="b">1785.4</reading>
              <reading meter="c">790.3</reading>
            </report>
    expect:
      output: {$xml: '<verdict xmlns="urn:example:energy" site="S1" kWh="5000" limit="5000">within</verdict>'}
      calls: [archive.store]

  - name: a watt-hour more raises an alert that names the heaviest meter
    steps:
      - &over
        send: report
        with:
          $xml: |
            <u:report xmlns:u="urn:example:energy" site="R&amp;D">
              <u:reading meter="a">999.001</u:reading>
              <u:reading meter="b">4000</u:reading>
              <u:reading meter="c">1</u:reading>
            </u:report>
    expect:
      calls:
        - to: facilities.alert
          with: {$xml: '<alert xmlns="urn:example:energy" site="R&amp;D" excess="0.001" heaviest="b"/>'}
        - archive.store
      replies:
        - to: report
          with: {$xml: '<verdict xmlns="urn:example:energy" site="R&amp;D" kWh="5000.001" limit="5000">exceeded</verdict>'}

  - name: if the alert cannot be raised, the sender learns of it
    partners:
      facilities.alert: [fault: unavailable]
    steps: [*over, advance: 1m]
    expect:
      status: faulted
      calls: [facilities.alert, facilities.alert, facilities.alert]
      replies: [{to: report, fault: unavailable}]

  - name: a reading that is no number, a negative one, no site and another namespace are all turned down
    steps:
      - {send: report, with: {$xml: '<report xmlns="urn:example:energy" site="S1"><reading meter="a">n/a</reading></report>'}}
      - {send: report, with: {$xml: '<report xmlns="urn:example:energy" site="S1"><reading meter="a">-1</reading></report>'}}
      - {send: report, with: {$xml: '<report xmlns="urn:example:energy"><reading meter="a">1</reading></report>'}}
      - {send: report, with: {$xml: '<report xmlns="urn:example:water" site="S1"><reading meter="a">1</reading></report>'}}
    expect:
      replies: [&invalid {to: report, fault: invalidReport}, *invalid, *invalid, *invalid]
      calls: []
