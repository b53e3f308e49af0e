# Takes each report that is dropped into in/, and writes its verdict to a new file in out/. Both are beside this file.
partners:
  facilities: {mock: {}}
  archive: {file: out}
sources:
  - {file: "in/*.xml", to: energy-usage.report}
