package support

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// jsonValue is the text of one value within valid JSON, or empty for an absent one.
// Unlike json.Unmarshal, its methods match keys exactly and keep lone surrogates.
type jsonValue string

// split gives the value that text starts with, and the text from the next key or value on.
func split(text jsonValue) (value, rest jsonValue) {
	end := 0
	switch text[0] {
	case '"':
		end = closingQuote(text, 0) + 1
	case '{', '[':
		for depth := 0; end == 0 || depth > 0; end++ {
			switch text[end] {
			case '"':
				end = closingQuote(text, end)
			case '{', '[':
				depth++
			case '}', ']':
				depth--
			}
		}
	default:
		for end < len(text) && !isSeparator(text[end]) {
			end++
		}
	}
	return text[:end], skipSeparators(text[end:])
}

func closingQuote(text jsonValue, opening int) int {
	at := opening + 1
	for ; at < len(text) && text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at
}

func isSeparator(c byte) bool {
	return c <= ' ' || c == ',' || c == ':'
}

func skipSeparators(text jsonValue) jsonValue {
	for text != "" && isSeparator(text[0]) {
		text = text[1:]
	}
	return text
}

func parseJSON(data []byte) (value jsonValue, ok bool) {
	return jsonValue(bytes.TrimSpace(data)), json.Valid(data) && utf8.Valid(data)
}

// inside gives what stands between a value's brackets, if it opens with this one.
func inside(value jsonValue, bracket byte) (content jsonValue, ok bool) {
	if value[0] != bracket {
		return "", false
	}
	return skipSeparators(value[1 : len(value)-1]), true
}

// nextMember takes one key and its value from the content of an object.
func nextMember(content jsonValue) (key string, value, rest jsonValue) {
	quoted, rest := split(content)
	value, rest = split(rest)
	return unquote(quoted), value, rest
}

// unquote decodes a JSON string. A lone surrogate takes three bytes like any other code point.
func unquote(quoted jsonValue) string {
	plain, rest, found := strings.Cut(string(quoted[1:len(quoted)-1]), `\`)
	if !found {
		return plain
	}
	text := make([]byte, 0, len(quoted))
	for ; found; plain, rest, found = strings.Cut(rest, `\`) {
		text = append(text, plain...)
		if rest[0] != 'u' {
			text, rest = append(text, "\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, rest[0])]), rest[1:]
			continue
		}
		point := hexadecimal(rest[1:5])
		if rest = rest[5:]; strings.HasPrefix(rest, `\u`) {
			if pair := utf16.DecodeRune(point, hexadecimal(rest[2:6])); pair != utf8.RuneError {
				point, rest = pair, rest[6:]
			}
		}
		if utf16.IsSurrogate(point) {
			text = append(text, 0xed, byte(0x80|point>>6&0x3f), byte(0x80|point&0x3f))
		} else {
			text = utf8.AppendRune(text, point)
		}
	}
	return string(append(text, plain...))
}

func hexadecimal(digits string) rune {
	point, _ := strconv.ParseUint(digits, 16, 16)
	return rune(point)
}

// appendQuoted spells text as JavaScript's JSON.stringify does.
func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == 0xed && at+2 < len(text) && text[at+1] >= 0xa0:
			out = fmt.Appendf(out, `\u%04x`, 0xd000|int(text[at+1]&0x3f)<<6|int(text[at+2]&0x3f))
			at += 2
		case c >= ' ' && c != '"' && c != '\\':
			out = append(out, c)
		default:
			if index := strings.IndexByte("\"\\\b\f\n\r\t", c); index >= 0 {
				out = append(out, '\\', `"\bfnrt`[index])
			} else {
				out = fmt.Appendf(out, `\u%04x`, c)
			}
		}
	}
	return append(out, '"')
}

// jsonFloat is NaN for what is no number.
func jsonFloat(value jsonValue) float64 {
	double, err := strconv.ParseFloat(string(value), 64)
	if err != nil {
		return math.NaN()
	}
	return double
}

// jsonText gives malformed text, which no check takes, for what is no string.
func jsonText(value jsonValue) string {
	if value[0] != '"' {
		return "\xff"
	}
	return unquote(value)
}

// A member is a key of a JSON object, with its value.
type member struct {
	key   string
	value jsonValue
}

// membersOf lists an object's members as they are written.
func membersOf(object jsonValue) (members []member, ok bool) {
	content, ok := inside(object, '{')
	members = make([]member, 0, 8)
	for content != "" {
		key, value, rest := nextMember(content)
		members, content = append(members, member{key, value}), rest
	}
	return members, ok
}

// valueUnder is empty if there is no such key. The last of duplicates wins.
func valueUnder(members []member, key string) jsonValue {
	for at := len(members) - 1; at >= 0; at-- {
		if members[at].key == key {
			return members[at].value
		}
	}
	return ""
}
