process: leg.yaml
tests: [{name: ends, expect: {status: completed}}]
