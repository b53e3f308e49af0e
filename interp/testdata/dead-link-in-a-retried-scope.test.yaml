# A link that was dead in a failed attempt is not set false in the next, however late its turn comes.
process:
  segno: 1
  process: dead-link-in-a-retried-scope
  partners: {p: }
  variables: {attempt: 0}
  do:
    - flow:
        - {wait: 1m, sources: [ready]}
        - scope: work
          retry: {attempts: 2}
          timeout: "${attempt == 0 ? 10 : 100}s"
          do:
            - assign: {attempt: "${attempt + 1}"}
            - flow:
                - switch:
                    - when: attempt == 2
                      do: [{invoke: p.first, targets: [ready], sources: [done]}]
                - {invoke: p.second, targets: [done]}
      links: [ready, done]
tests:
  - name: the second attempt takes the path
    steps: [advance: 5m]
    expect: {status: completed, calls: [p.first, p.second]}
