decisions: {}
