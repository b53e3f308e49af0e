process: itself.yaml # error: is a test file, not a process
tests: [expect: {status: completed}]
