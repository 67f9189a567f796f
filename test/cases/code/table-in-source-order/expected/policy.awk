# The price in cents.
function decide_postage(zone, grams, express) {
  if (grams > 20000) return 9900  # freight
  if (zone == "world" && express) return 5900  # world-express
  if (zone == "world") return 2500  # world
  if (zone == "home" && express) return 990  # home-express
  if (zone == "home" && grams <= 50) return 95  # letter
  if (zone == "home" && grams > 50 && grams <= 2000) return 450  # packet
  if (zone == "home" && grams > 2000) return 690  # parcel
  if (zone == "europe" && express) return 2900  # europe-express
  if (zone == "europe" && grams < 5000) return 1200  # europe-light
  return 1900  # europe-heavy
}
