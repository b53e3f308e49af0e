segno: 1
process: copies
language: xpath

namespaces:
  d: urn:desk
  d2: urn:other
  xsd: http://www.w3.org/2001/XMLSchema

imports:
  - desk.wsdl

services:
  front: d:Front

partners:
  desk:
    portType: d:Desk
    soap: http://desk.example.com/soap

types:
  inputVar: {message: d:order}
  # Its name is one of Segno's own.
  faultVar: {element: d:order}
  in: xsd:int
  text: xsd:string
  delay: {element: d:delay}

variables:
  faultVar:
    $xml: |-
      <order xmlns:xsd="http://www.w3.org/2001/XMLSchema" xmlns="urn:desk" id="" kind="xsd:int">
        <a/><b/><c/><e/><f/><g/><h/><i>$${kept}</i><d:problem/>
      </order>
  in: 2
  text: " costs $in: #1 "
  delay: snow
  transformed:
  transformed2:

do:
  - receive: place
    createInstance: true
    into: inputVar
  - name: all
    assign:
      - $faultVar/self::d:order/@id: ${$inputVar.body/self::d:order/@id}
        $faultVar/d:a: ${$inputVar.body/self::d:order/d2:line[position() = $in]/@sku}
        $faultVar/d:b: ${concat(local-name($inputVar.body), 1, count($inputVar.body/..//@sku), count($inputVar.body/..), count($inputVar.body/../child::*), count($inputVar.body/*[. = 'x  y']), boolean($inputVar.body[lang('en')]))}
        $faultVar/d:c: ${single($inputVar.body/self::d:order/@id) * 2}
        $faultVar/*[xslt($faultVar, 'label.xsl') - 17]: ${xslt($inputVar.body, 'label.xsl', 'before', 'No. ', '{urn:desk}after', '.')}
        $faultVar/d:f:
          $copy: ${$inputVar.body/d:none}
          ignoreMissingFromData: true
        $faultVar/d:g: ${$text}
        $faultVar/d:h: first
      # The same target again.
      - $faultVar/d:h: ${concat($faultVar/d:h, ' and second')}
        $faultVar/d:problem:
          $copy: ${$delay}
          keepSrcElementName: true
  # Stylesheets where Segno runs none.
  - links: [labelled]
    flow:
      - sources:
          labelled: $transformed
        sequence:
          - assign:
              $transformed2: ${string(concat(xslt($faultVar, 'label.xsl', 'before', 'PT'), 'S'))}
          - wait: ${$transformed2}
          - assign:
              $transformed: ${boolean(xslt($faultVar, 'label.xsl') = 21)}
      - validate: [in, text]
        targets: labelled
  - reply: place
    with: ${$faultVar}
