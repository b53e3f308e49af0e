# Unusual but valid: descr.
segno: 1
process: descr
description: uses ${nothing} and input.id
do:
  - {empty: , description: "${x}", name: Do it now}
