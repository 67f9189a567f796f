decision: {}
