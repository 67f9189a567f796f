export: [fee]
