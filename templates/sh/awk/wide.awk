# A wide number is text: a sign if it is negative, digits that do not end in 0, an e and an exponent. 0 is 0e0.
function wide_digits(x) {
  sub(/^-/, "", x)
  return substr(x, 1, index(x, "e") - 1)
}

function wide_exponent(x) {
  return substr(x, index(x, "e") + 1) + 0
}

# How many digits stand before the point.
function wide_magnitude(x) {
  return length(wide_digits(x)) + wide_exponent(x)
}

# The digits of x as a count of 10^last, which is no coarser than its own last place.
function wide_count(x, last) {
  return x ~ /^0/ ? "0" : wide_digits(x) zeros(wide_exponent(x) - last)
}

# digits * 10^power as a multiple of 10^last: half to even, or else downward.
function wide_rounded(minus, digits, power, last, is_floor,   kept, rest, is_up) {
  if (power < last) {
    kept = length(digits) + power - last
    rest = kept < 0 ? "0" digits : substr(digits, kept + 1)
    digits = kept > 0 ? substr(digits, 1, kept) : "0"
    if (is_floor) is_up = minus && rest ~ /[1-9]/
    else is_up = rest ~ /^([6-9]|5.*[1-9])/ || rest ~ /^5/ && digits ~ /[13579]$/
    if (is_up) digits = big_add(digits, "1", 1)
    power = last
  }
  power += length(digits)
  sub(/0+$/, "", digits)
  return digits == "" ? "0e0" : (minus ? "-" : "") digits "e" (power - length(digits))
}

# The nearest number that can be held.
function wide_held(minus, digits, power,   x) {
  x = wide_rounded(minus, digits, power, greatest(length(digits) + power - WIDE_DIGITS, -WIDE_PLACES))
  return length(digits) + power >= WIDE_MAGNITUDE && wide_magnitude(x) > WIDE_MAGNITUDE ? (minus ? "-" : "") "1e" WIDE_MAGNITUDE : x
}

function widen(count, scale) {
  return wide_rounded(count < 0, sprintf("%.0f", abs(count)), 0 - scale, 0 - scale)
}

# From a decimal spelling, which may have an exponent.
function wide_of_text(text,   minus, power) {
  minus = sub(/^-/, "", text)
  if (match(text, /[eE]/)) {
    power = greatest(-1e9, least((substr(text, RSTART + 1) ".0") + 0, 1e9))
    text = substr(text, 1, RSTART - 1)
  }
  if (index(text, ".")) power -= length(text) - index(text, ".")
  sub(/[.]/, "", text)
  return wide_held(minus, big_trim(text), power + 0)
}

function wide_parse(text) {
  return text ~ /^-?([0-9]+([.][0-9]+)?|[.][0-9]+)$/ ? wide_of_text(text) : NULL
}

# A double, at its shortest decimal spelling.
function wide_of(double,   places, x, last) {
  for (places = double < 1e-307 && double > -1e-307 ? 0 : 14; places < 16; places++) {
    x = wide_of_text(sprintf("%." places "e", double))
    if (x + 0 == double) return x
  }
  # At a power of two, the doubles below are closer together than those above.
  last = wide_magnitude(x) - 16
  x = wide_held(double < 0, big_add(wide_count(x, last), "1", 1), last)
  return x + 0 == double ? x : wide_of_text(sprintf("%.16e", double))
}

function wide_too_large(x) {
  return wide_magnitude(x) > 308 &&
      wide_compare(wide_digits(x) "e" wide_exponent(x), "1797693134862315807937289714053035e275") >= 0
}

# The nearest double at its shortest spelling, for a number that is not too large.
function wide_as_double(x, spelling,   double) {
  if (length(wide_digits(x)) < 16 && wide_magnitude(x) > -307) return x
  double = spelling + 0
  # One awk reads whatever a normal double cannot hold as 0.
  return double ? wide_of(double) : wide_magnitude(x) < -323 ? "0e0" : x
}

# NULL for what is no number, or too large for a double.
function json_wide(json, scale,   x) {
  if (!match(json, /^-?[0-9.]+([eE][-+]?[0-9]+)?/)) return NULL
  json = substr(json, 1, RLENGTH)
  x = wide_of_text(json)
  return wide_too_large(x) ? NULL : wide_round(wide_as_double(x, json), scale)
}

function wide_json(x) {
  if (wide_too_large(x)) return refuse(TOO_LARGE)
  x = wide_as_double(x, x)
  return abs(wide_magnitude(x)) > 21 ? x : wide_text(x)
}

function wide_text(x,   digits, places) {
  places = greatest(0, 0 - wide_exponent(x))
  digits = wide_count(x, 0 - places)
  digits = zeros(places + 1 - length(digits)) digits
  x = (x ~ /^-/ ? "-" : "") substr(digits, 1, length(digits) - places)
  return places ? x "." substr(digits, length(digits) - places + 1) : x
}

function wide_add(a, b,   last, x, y) {
  last = least(wide_exponent(a), wide_exponent(b))
  x = wide_count(a, last)
  y = wide_count(b, last)
  if ((a ~ /^-/) == (b ~ /^-/)) return wide_held(a ~ /^-/, big_add(x, y, 1), last)
  return big_less(x, y) ? wide_held(b ~ /^-/, big_add(y, x, -1), last) : wide_held(a ~ /^-/, big_add(x, y, -1), last)
}

function wide_subtract(a, b) {
  return wide_add(a, b ~ /^-/ ? substr(b, 2) : b ~ /^0/ ? b : "-" b)
}

# Below, at or above 0, as a is to b.
function wide_compare(a, b,   x, y) {
  if ((a "") == (b "")) return 0
  # Awks differ on what a normal double cannot hold.
  x = a ~ /e-?[0-9][0-9]?$/ ? a + 0 : 0
  y = b ~ /e-?[0-9][0-9]?$/ ? b + 0 : 0
  if (x != y && (x || a ~ /^0/) && (y || b ~ /^0/)) return x < y ? -1 : 1
  return wide_subtract(a, b) ~ /^-/ ? -1 : 1
}

function wide_multiply(a, b) {
  return wide_held((a ~ /^-/) != (b ~ /^-/), big_multiply(wide_digits(a), wide_digits(b)),
      wide_exponent(a) + wide_exponent(b))
}

# In this and the root, one more digit stands for whatever is left over.
function wide_divide(a, b,   last, digits, rest) {
  last = wide_exponent(a) - greatest(0, length(wide_digits(b)) - length(wide_digits(a)) + WIDE_DIGITS + 1)
  digits = big_divide(wide_count(a, last), wide_digits(b), rest)
  return wide_held((a ~ /^-/) != (b ~ /^-/), digits (rest[0] != "0"), last - wide_exponent(b) - 1)
}

function wide_root(x,   last, square, root, rest, i) {
  if (x ~ /^0/) return x
  last = floor_divide(wide_exponent(x), 2) - WIDE_DIGITS - 1
  square = wide_count(x, 2 * last)
  # Newton's method, first on doubles. busybox may have no sqrt.
  for (root = "1e" int(length(square) / 2); i < 8; i++) root = (root + square / root) / 2
  root = wide_count(wide_of_text(sprintf("%.15e", root * (1 + 1e-14))), 0)
  while (big_less(square, big_multiply(root, root)))
    root = big_divide(big_add(root, big_divide(square, root, rest), 1), "2", rest)
  return wide_held(0, root (big_multiply(root, root) != square), last - 1)
}

function wide_modulo(a, b,   last, x, y, rest) {
  last = least(wide_exponent(a), wide_exponent(b))
  rest[0] = x = wide_count(a, last)
  y = wide_count(b, last)
  if (!big_less(x, y)) big_divide(x, y, rest)
  x = wide_held(a ~ /^-/, rest[0], last)
  return x ~ /^0/ || (a ~ /^-/) == (b ~ /^-/) ? x : wide_add(x, b)
}

# One step of a power, with no sign.
function wide_times(a, b,   digits, power) {
  digits = big_multiply(wide_digits(a), wide_digits(b))
  power = wide_exponent(a) + wide_exponent(b)
  return wide_rounded(0, digits, power, length(digits) + power - POWER_DIGITS)
}

function wide_power(base, exponent,   left, bit, x, minus) {
  left = abs(exponent)
  for (bit = 1; bit * 2 <= left; ) bit *= 2
  # Past this exponent it only moves further from what can be held.
  for (x = "1e0"; bit >= 1 && abs(wide_exponent(x)) <= PAST_REACH; bit /= 2) {
    x = wide_times(x, x)
    if (left >= bit) x = wide_times(x, base)
    left %= bit
  }
  minus = base ~ /^-/ && exponent % 2
  return exponent < 0 ? wide_divide(minus ? "-1e0" : "1e0", x) : wide_held(minus, wide_digits(x), wide_exponent(x))
}

function wide_round(x, places) {
  return wide_rounded(x ~ /^-/, wide_digits(x), wide_exponent(x), 0 - places)
}

function wide_floor(x, places) {
  return wide_rounded(x ~ /^-/, wide_digits(x), wide_exponent(x), 0 - places, 1)
}

# As a count of 10^-scale within 2^53: the odd one, if it lies between two.
function narrow(x, scale,   limit, below, count) {
  limit = MAX_COUNT
  if (wide_magnitude(x) + scale > 17) return x ~ /^-/ ? -limit : limit
  below = wide_floor(x, scale)
  count = wide_count(below, 0 - scale) * (below ~ /^-/ ? -1 : 1)
  return greatest(-limit, least(count + (wide_exponent(x) + scale < 0 && count % 2 == 0), limit))
}

# Whether x, which json_double made of json, is a number that a double holds.
function is_double(x, json) {
  return abs(x) < 1e99 || json_wide(json, 0) != NULL
}

# What narrow makes of a double, as a count of 1 / unit.
function units_or_odd(x, unit,   n) {
  if (abs(x * unit) > 4503599627370496) return x < 0 ? -MAX_COUNT : MAX_COUNT
  n = units_below(x, unit)
  return n + (n / unit != x && n % 2 == 0)
}
