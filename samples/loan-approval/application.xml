<application xmlns="urn:example:loan">
  <number>7</number>
  <applicant>A-17</applicant>
  <amount>20000</amount>
</application>
