# Fills bytes from 1, and gives their count.
function bytes_of(text, bytes,   size, letters, at, count) {
  if (!("a" in Byte)) for (at = 1; at < 256; at++) Byte[sprintf("%c", at)] = at
  gsub(/[^\377]/, "&\377", text)
  size = split(text, letters, /[\377]/)
  for (at = 1; at < size; at++) {
    if ((bytes[++count] = Byte[letters[at]]) != 192) continue
    bytes[count] = 0
    at++
  }
  return count + 0
}

function code_points(text,   bytes, size, list, at, point) {
  size = bytes_of(text, bytes)
  list = new_list()
  for (at = 1; at <= size; ) {
    point = bytes[at++]
    if (point > 127) point %= point < 224 ? 32 : 16
    while (at <= size && bytes[at] > 127 && bytes[at] < 192) point = point * 64 + bytes[at++] - 128
    append(list, point)
  }
  return list
}

function from_code_points(list,   parts, i) {
  for (i = 0; i < Size[list]; i++) parts[i] = utf8(Value[list, i])
  return join_parts(parts, 0, i - 1, "")
}

# The separator becomes a pattern that matches only itself.
function split_text(text, separator,   pattern, letter, i) {
  if (text == "") return list_of(1, "")
  for (i = 1; i <= length(separator); i++) {
    letter = substr(separator, i, 1)
    pattern = pattern (letter == "^" || letter == "\\" ? "\\" letter : "[" letter "]")
  }
  return split_texts(text, pattern)
}

function up_to(count,   list, i) {
  list = new_list()
  for (i = 0; i < count; i++) append(list, i)
  return list
}

function to_map(keys, items,   map, i) {
  map = new_map()
  for (i = Size[keys] - 1; i >= 0; i--) if (!((map, Value[keys, i]) in Value)) put(map, Value[keys, i], Value[items, i])
  return map
}

function xor32(a, b,   bit, result) {
  for (bit = 1; a || b; bit *= 2) {
    if (a % 2 != b % 2) result += bit
    a = int(a / 2)
    b = int(b / 2)
  }
  return result + 0
}

# In halves, so that nothing passes 2^53.
function times32(a, b) {
  return (int(a / 65536) * b % 65536 * 65536 + a % 65536 * b) % 4294967296
}

# factor is 2 to the number of bits.
function rotated32(a, factor) {
  return a * factor % 4294967296 + int(a * factor / 4294967296)
}

function scrambled(block) {
  return times32(rotated32(times32(block, 3432918353), 32768), 461845907)
}

# The 32-bit MurmurHash3 of the UTF-8, with seed 0.
function murmur3(text,   bytes, size, at, block, hash) {
  size = bytes_of(text, bytes)
  for (at = 1; at <= size + 1; at += 4) {
    block = bytes[at] + 256 * (bytes[at + 1] + 256 * (bytes[at + 2] + 256 * bytes[at + 3]))
    hash = xor32(hash, scrambled(block))
    if (at + 3 <= size) hash = (rotated32(hash, 8192) * 5 + 3864292196) % 4294967296
  }
  hash = xor32(hash, size)
  hash = times32(xor32(hash, int(hash / 65536)), 2246822507)
  hash = times32(xor32(hash, int(hash / 8192)), 3266489909)
  return xor32(hash, int(hash / 65536))
}
