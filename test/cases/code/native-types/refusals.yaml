a plan that the schema does not list:
  decision: invoice
  given: { plan: weekly, net: 5, issued_on: "2028-12-28" }
  error: plan must be one of "monthly", "yearly"
