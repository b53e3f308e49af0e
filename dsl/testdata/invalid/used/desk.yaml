segno: 1
process: desk
do: [{receive: ask, createInstance: true}]
