partners: {}
