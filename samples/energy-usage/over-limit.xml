<?xml version="1.0" encoding="UTF-8"?>
<usage:report xmlns:usage="urn:example:energy" site="south-depot">
  <usage:reading meter="lighting">790.2</usage:reading>
  <usage:reading meter="cooling">3644.9</usage:reading>
  <usage:reading meter="chargers">1187.3</usage:reading>
</usage:report>
