# The nearest double. What is no number, or too large for any range, is 1e99.
function json_double(json,   x, power) {
  if (json !~ /^[-0-9]/) return 1e99
  x = (json "") + 0
  if (x || json !~ /^[-0.]*[1-9]/) return x
  # One awk reads whatever a normal double cannot hold as 0.
  power = match(json, /[eE]/) ? greatest(-1e9, least(substr(json, RSTART + 1) + 0, 1e9)) : 0
  if (RSTART) json = substr(json, 1, RSTART - 1)
  else sub(/[^-0-9.].*/, "", json)
  x = (json "e" (power + 300)) + 0
  if (!x) return match(json, /[1-9]/) && index(json ".", ".") - RSTART + power > 0 ? 1e99 : 0
  return x > 2.4703282292062327e-24 ? 1e-300 : x < -2.4703282292062327e-24 ? -1e-300 : 0
}

# The n for which n / unit <= x < (n + 1) / unit.
function units_below(x, unit,   n) {
  n = x * unit
  if (n > 5e15 || n < -5e15) return n
  for (n = int(n); n / unit > x; ) n--
  return (n + 1) / unit <= x ? n + 1 : n
}

function units_exact(x, unit,   n) {
  n = units_below(x, unit)
  return n / unit == x ? n : 1e99
}

# Rounds the shortest decimal spelling of x, half to even.
function units_nearest(x, unit,   n, half, digit) {
  if (x < 0) return -units_nearest(-x, unit)
  n = units_below(x, unit)
  if (n / unit == x || n > 5e15) return n
  half = (2 * n + 1) / (2 * unit)
  if (x != half) return n + (x > half)
  # Large doubles are so far apart that the tie need not be the spelling.
  digit = sprintf("%." length(sprintf("%.0f", unit)) "f", x)
  digit = substr(digit, length(digit)) + 0
  return n + (digit == 5 ? n % 2 : digit > 5)
}

function decimal_text(units, scale,   digits, fraction) {
  digits = sprintf("%0" (scale + 1) ".0f", abs(units))
  fraction = "." substr(digits, length(digits) - scale + 1)
  sub(/[.]?0*$/, "", fraction)
  return (units < 0 ? "-" : "") substr(digits, 1, length(digits) - scale) fraction
}

function abs(n) {
  return n < 0 ? -n : n + 0
}

function least(a, b) {
  return a < b ? a : b
}

function greatest(a, b) {
  return a > b ? a : b
}

function floor_divide(a, b) {
  return int(a / b) - (a % b != 0 && (a < 0) != (b < 0))
}

function modulo(a, b) {
  return a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0)
}

# a * b / c, exactly, rounded half to even.
function mul_div(a, b, c,   sign, quotient, rest, bit, step) {
  sign = ((a < 0) + (b < 0) + (c < 0)) % 2 ? -1 : 1
  a = abs(a)
  b = abs(b)
  c = abs(c)
  if (a * b < 9007199254740992) {
    quotient = int(a * b / c)
    rest = (a * b) % c
  } else {
    # Long multiplication, a bit of b at a time. The rest stays below c, so nothing passes 2^53.
    step = a % c
    for (bit = 9007199254740992; bit >= 1; bit /= 2) {
      quotient = quotient * 2 + (rest >= c - rest)
      rest = rest >= c - rest ? rest - (c - rest) : rest * 2
      if (b < bit) continue
      b -= bit
      quotient += int(a / c) + (rest >= c - step)
      rest = rest >= c - step ? rest - (c - step) : rest + step
    }
  }
  return sign * (quotient + (rest == c - rest ? quotient % 2 : rest > c - rest))
}
