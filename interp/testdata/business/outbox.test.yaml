# Sends keep their order for each partner, whatever becomes of the instance.
process:
  segno: 1
  process: outbox
  partners: {p: , q: }
  do: [send: p.one, send: p.two, send: q.other, wait: "${input}"]
tests:
  - name: the pauses double, after the end too, and hold up only that partner
    input: 0s
    partners: {p.one: [fault: unavailable, fault: timeout, reply: ok]}
    steps: [advance: 2s, expect: {status: completed, calls: [p.one, q.other, p.one]}, advance: 1s]
    expect: {elapsed: 0s, calls: [p.one, q.other, p.one, p.one, p.two]}
  - name: they go on during a suspension and after terminate
    input: 1h
    partners: {p.one: [fault: unavailable, reply: ok], p.two: [fault: unavailable, reply: ok]}
    steps: [command: suspend, advance: 1s, command: terminate, advance: 1s]
    expect: {status: terminated, calls: [p.one, q.other, p.one, p.two, p.two]}
  - name: a dead one lets the next go, and can be resent
    input: 0s
    partners: {p.one: [fault: rejected, reply: ok]}
    steps: [expect: {calls: [p.one, q.other, p.two]}, command: resend]
    expect: {calls: [p.one, q.other, p.two, p.one]}
