# Takes each report from a NATS stream, and writes its verdict to a new file in out/, beside this file.
partners:
  facilities: {mock: {}}
  archive: {file: out}
sources:
  - {nats: "${env.NATS_URL}", subject: energy.reports, to: energy-usage.report}
