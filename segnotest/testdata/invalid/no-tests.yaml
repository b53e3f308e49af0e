process: ../shop.yaml
tests: [] # error: the file has no tests
