tests: [expect: {status: completed}] # error: needs process
