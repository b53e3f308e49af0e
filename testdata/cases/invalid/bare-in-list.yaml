# Refused: bare in list.
segno: 1
process: bare-in-list
variables: {items: []}
do:
  - forEach: i
    in: items   # error: ${items}
    do: [empty]
