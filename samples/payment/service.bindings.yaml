# The program in service/ is both the provider and the carrier. ../README.md has the commands.
partners:
  provider:
    http: ${env.SERVICE_URL}
    headers: &key {Authorization: "Bearer ${env.SERVICE_KEY}"}
    faults: {402: declined}
    operations:
      charge: POST /charges
      lookUp: GET /charges/{id}
      refund: POST /charges/{id}/refunds
  carrier:
    http: ${env.SERVICE_URL}
    headers: *key
    faults: {422: undeliverable}
    operations:
      ship: POST /shipments
sources:
  - {webhook: /hooks/provider, verify: {stripe: "${env.HOOK_SECRET}"}, to: payment.event}
