bindings: {}
