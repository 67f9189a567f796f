# Whole numbers of any size, as text with no sign and no leading zero. They are worked on seven digits at a time.
function zeros(count,   text) {
  for (text = "0"; length(text) < count; ) text = text text
  return count > 0 ? substr(text, 1, count) : ""
}

function big_trim(digits) {
  sub(/^0+/, "", digits)
  return digits == "" ? "0" : digits ""
}

# Fills `limbs` from the lowest, and gives their count.
function big_split(digits, limbs,   end, count) {
  count = 0
  # busybox reads digits after a 0 as octal.
  for (end = length(digits); end > 7; end -= 7) limbs[count++] = ("1" substr(digits, end - 6, 7)) - 1e7
  limbs[count++] = substr(digits, 1, end) + 0
  return count
}

# Limbs may be negative or too large: what they carry goes to the next.
function big_join(limbs, count,   i, carry, limb, digits) {
  for (i = 0; i < count || carry; i++) {
    limb = limbs[i] + carry
    carry = floor_divide(limb, 1e7)
    digits = sprintf("%07d", limb - carry * 1e7) digits
  }
  return big_trim(digits)
}

function big_less(a, b) {
  return length(a) == length(b) ? (a "") < (b "") : length(a) < length(b)
}

# a + sign * b, which is not negative.
function big_add(a, b, sign,   x, y, count, i) {
  if (length(a) < 16 && length(b) < 16) return sprintf("%.0f", a + sign * b)
  count = greatest(big_split(a, x), big_split(b, y))
  for (i = 0; i < count; i++) x[i] += sign * y[i]
  return big_join(x, count)
}

function big_multiply(a, b,   x, y, product, m, n, i, j) {
  if (length(a) + length(b) < 16) return sprintf("%.0f", a * b)
  m = big_split(a, x)
  n = big_split(b, y)
  for (i = 0; i < m; i++) for (j = 0; j < n; j++) product[i + j] += x[i] * y[j]
  return big_join(product, m + n - 1)
}

# The whole quotient. What is left over goes in rest[0].
function big_divide(a, b, rest,   limbs, count, left, guess) {
  left = "0"
  for (count = big_split(a, limbs); count-- > 0; rest[0] = left) {
    left = big_trim(left sprintf("%07d", limbs[count]))
    # This is at most 1 too small.
    guess = int(left / b * (1 - 1e-12))
    left = big_add(left, big_multiply(b, sprintf("%d", guess)), -1)
    limbs[count] = guess + !big_less(left, b)
    if (limbs[count] > guess) left = big_add(left, b, -1)
  }
  return big_join(limbs, int((length(a) + 6) / 7))
}
