package support

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// codePoints is short enough to inline, so that a short text's list is on the caller's stack. So is splitText.
func codePoints(text string) []int64 {
	return appendCodePoints(make([]int64, 0, 32), text)
}

func appendCodePoints(points []int64, text string) []int64 {
	if len(text) > cap(points) {
		points = make([]int64, 0, len(text))
	}
	for _, point := range text {
		points = append(points, int64(point))
	}
	return points
}

func splitText(text, separator string) []string {
	return appendPieces(make([]string, 0, 6), text, separator)
}

func appendPieces(pieces []string, text, separator string) []string {
	if separator == "" {
		return strings.Split(text, "")
	}
	for at := strings.Index(text, separator); at >= 0; at = strings.Index(text, separator) {
		pieces, text = append(pieces, text[:at]), text[at+len(separator):]
	}
	return append(pieces, text)
}

func fromCodePoints(points []int64) string {
	text := make([]byte, 0, 64)
	for _, point := range points {
		text = utf8.AppendRune(text, rune(point))
	}
	return string(text)
}

func upTo(count int64) []int64 {
	numbers := make([]int64, count)
	for index := range numbers {
		numbers[index] = int64(index)
	}
	return numbers
}

func toMap[T any](keys []string, items []T) map[string]T {
	entries := make(map[string]T, len(keys))
	for index, key := range keys {
		entries[key] = items[index]
	}
	return entries
}

func scrambled(block uint32) uint32 {
	return bits.RotateLeft32(block*0xcc9e2d51, 15) * 0x1b873593
}

// murmur3 gives the 32-bit MurmurHash3 of the UTF-8, with seed 0.
func murmur3(text string) int64 {
	var hash, tail uint32
	rest := text
	for ; len(rest) >= 4; rest = rest[4:] {
		block := uint32(rest[0]) | uint32(rest[1])<<8 | uint32(rest[2])<<16 | uint32(rest[3])<<24
		hash = bits.RotateLeft32(hash^scrambled(block), 13)*5 + 0xe6546b64
	}
	for at := 0; at < len(rest); at++ {
		tail |= uint32(rest[at]) << (8 * at)
	}
	hash ^= scrambled(tail) ^ uint32(len(text))
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	return int64(hash ^ hash>>16)
}
