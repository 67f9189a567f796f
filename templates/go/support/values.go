package support

import (
	"math"
	"math/bits"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

// nullable holds a value or, as its zero value, null.
type nullable[T any] struct {
	value T
	ok    bool
}

func some[T any](value T) nullable[T] {
	return nullable[T]{value, true}
}

func lookup[T any](entries map[string]T, key string) nullable[T] {
	value, ok := entries[key]
	return nullable[T]{value, ok}
}

func sortedKeys[T any](entries map[string]T) []string {
	keys := make([]string, 0, len(entries))
	for key := range entries {
		keys = append(keys, key)
	}
	sort.Strings(keys)
	return keys
}

// sortedIntegers is short enough to inline, so that a short list's copy is on the caller's stack.
func sortedIntegers(integers []int64) []int64 {
	return sortInto(make([]int64, 0, 16), integers)
}

func sortInto(room, integers []int64) []int64 {
	if len(integers) > cap(room) {
		sorted := append([]int64(nil), integers...)
		sort.Slice(sorted, func(a, b int) bool { return sorted[a] < sorted[b] })
		return sorted
	}
	room = room[:len(integers)]
	for at, next := range integers {
		for ; at > 0 && room[at-1] > next; at-- {
			room[at] = room[at-1]
		}
		room[at] = next
	}
	return room
}

func abs(n int64) int64 {
	if n < 0 {
		return -n
	}
	return n
}

func least(a, b int64) int64 {
	if b < a {
		return b
	}
	return a
}

func greatest(a, b int64) int64 {
	if b > a {
		return b
	}
	return a
}

func floorDivide(a, divisor int64) int64 {
	if a%divisor != 0 && (a < 0) != (divisor < 0) {
		return a/divisor - 1
	}
	return a / divisor
}

func modulo(a, divisor int64) int64 {
	return a - floorDivide(a, divisor)*divisor
}

// divideEvenly rounds half to even. It is short enough to inline, which makes a constant divisor cheap.
func divideEvenly(a, divisor int64) int64 {
	quotient := a / divisor
	if 2*abs(a%divisor)+quotient&1 > abs(divisor) {
		return quotient + ((a^divisor)>>63 | 1)
	}
	return quotient
}

// mulDiv gives a * b / divisor, rounded half to even. The product is held in 128 bits.
func mulDiv(a, b, divisor int64) int64 {
	high, low := bits.Mul64(uint64(abs(a)), uint64(abs(b)))
	if high == 0 && low <= math.MaxInt64 {
		return divideEvenly(a*b, divisor)
	}
	quotient, rest := bits.Div64(high, low, uint64(abs(divisor)))
	if 2*rest+quotient%2 > uint64(abs(divisor)) {
		quotient++
	}
	if (a < 0) != (b < 0) != (divisor < 0) {
		return -int64(quotient)
	}
	return int64(quotient)
}

// textLength counts code points. Unlike utf8.RuneCountInString, it takes a lone surrogate as one.
func textLength(text string) (count int64) {
	for at := 0; at < len(text); at++ {
		if utf8.RuneStart(text[at]) {
			count++
		}
	}
	return count
}

// dropText gives text without its first count code points.
func dropText(text string, count int64) string {
	for at := 0; at < len(text); at++ {
		if utf8.RuneStart(text[at]) {
			if count--; count < 0 {
				return text[at:]
			}
		}
	}
	return ""
}

func sliceText(text string, start, count int64) string {
	text = dropText(text, start)
	return text[:len(text)-len(dropText(text, count))]
}

func quote(text string) string {
	return string(appendQuoted(make([]byte, 0, 64), text))
}

var powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

func formatNumber(units int64, scale int) string {
	if scale == 0 {
		return strconv.FormatInt(units, 10)
	}
	return minus(units) + withPoint(strconv.FormatInt(abs(units), 10), scale)
}

// withPoint puts a point before the last so many digits, and drops the zeros that end them.
func withPoint(digits string, places int) string {
	if len(digits) <= places {
		digits = strings.Repeat("0", places+1-len(digits)) + digits
	}
	point := len(digits) - places
	return strings.TrimSuffix(digits[:point]+"."+strings.TrimRight(digits[point:], "0"), ".")
}

func minus(n int64) string {
	if n < 0 {
		return "-"
	}
	return ""
}
