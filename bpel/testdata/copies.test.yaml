process: copies.yaml
tests:
  - name: every form of copy
    steps:
      - send: place
        with: {$xml: '<order xmlns="urn:desk" id="21" xml:lang="en"><line xmlns="urn:other" sku="A">x  y</line><line xmlns="urn:other" sku="B"/></order>'}
      - advance: 1m
    expect:
      elapsed: 21s
      replies:
        - to: place
          with:
            body:
              $xml: |-
                <order xmlns="urn:desk" id="21" kind="xsd:int">
                  <a>B</a><b>order12111true</b><c>42</c><e>No. 21.</e><f/><g> costs $in: #1 </g><h>first and second</h><i>$${kept}</i><delay>snow</delay>
                </order>
