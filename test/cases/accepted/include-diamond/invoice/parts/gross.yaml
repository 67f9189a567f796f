include: [../../shared/./tax.yaml]
decisions:
  gross: net + tax(net)
