<?xml version="1.0" encoding="UTF-8"?>
<report xmlns="urn:example:energy" site="north-depot">
  <reading meter="lighting">812.4</reading>
  <reading meter="cooling">2310.75</reading>
  <reading meter="chargers">1204.1</reading>
</report>
