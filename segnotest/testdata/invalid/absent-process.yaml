process: absent.yaml # error: the process cannot be read
tests: [expect: {status: completed}]
