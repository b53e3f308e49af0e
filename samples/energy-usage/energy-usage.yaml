# Adds up the meter readings in an XML report, raises an alert if the site has used more than its limit, and archives
# the verdict. Every expression here is XPath. The other bindings files feed it from a folder and from a queue.
#
#   go run ./cmd/segno run samples/energy-usage/energy-usage.yaml --send report=@samples/energy-usage/within-limit.xml
#   go run ./cmd/segno run samples/energy-usage/energy-usage.yaml --send report=@samples/energy-usage/over-limit.xml
segno: 1
process: energy-usage
language: xpath

namespaces:
  e: urn:example:energy

constants:
  limit: 5000 # kWh

partners:
  facilities:
  archive:

variables:
  total:
  verdict:

output: ${$verdict}

do:
  - receive: report
    createInstance: true
    into: report

  # What is not a number is not >= 0 either.
  - switch:
      - when: not($report/@site and $report/e:reading) or $report/e:reading[not(@meter and . >= 0)]
        do:
          - throw: invalidReport
            message: a report needs a site and readings, each with its meter and a number of kWh

  - assign:
      # XPath adds in binary, so round to the watt-hour, or a total of just 5000 could seem to be more.
      total: ${round(sum($report/e:reading) * 1000) div 1000}
      verdict:
        $xml: <e:verdict site="${$report/@site}" kWh="${$total}" limit="${$limit}">within</e:verdict>

  - switch:
      - when: $total > $limit
        do:
          - assign:
              $verdict/text(): exceeded
          - invoke: facilities.alert
            retry: {attempts: 3}
            timeout: 5s
            with:
              $xml: >-
                <e:alert site="${$report/@site}" excess="${round(($total - $limit) * 1000) div 1000}"
                heaviest="${$report/e:reading[not(. < ../e:reading)][1]/@meter}"/>

  - invoke: archive.store
    with: ${$verdict}
    retry: {attempts: 3}

  - reply: report
    with: ${$verdict}
