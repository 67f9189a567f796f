package support

import (
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"
)

// InputError is an input that the policy refuses.
type InputError struct {
	// Path holds the keys and indexes that lead to the value.
	Path []string

	// Problem says what is wrong with it.
	Problem string
}

func (e *InputError) Error() string {
	if len(e.Path) == 0 {
		return e.Problem
	}
	return strings.Join(e.Path, ".") + " " + e.Problem
}

// Ptr gives a pointer to value, for a field that may be null or left out.
func Ptr[T any](value T) *T {
	return &value
}

// refuse keeps the first of a call's errors. Every check leaves its problem there, and goes on.
func refuse(first *error, key, problem string) {
	if *first == nil {
		*first = &InputError{Path: []string{key}, Problem: problem}
	}
}

// unfit refuses a value that is not what is wanted. It stays a call, so that the checks are short enough to inline.
//
//go:noinline
func unfit(first *error, key, wanted string) {
	refuse(first, key, "must be "+wanted)
}

// refuseWithin passes on the error of something in the record or map under key.
func refuseWithin(first *error, key string, err error) {
	if inner := err.(*InputError); *first == nil {
		*first = &InputError{Path: append([]string{key}, inner.Path...), Problem: inner.Problem}
	}
}

// refuseItem passes on the error of a list's item, which was checked under no key.
func refuseItem(first *error, key string, index int, err error) {
	err.(*InputError).Path[0] = strconv.Itoa(index)
	refuseWithin(first, key, err)
}

// A textInput is well-formed text that fits, if there is such a test.
type textInput struct {
	fits   func(string) bool
	wanted string
}

func (r *textInput) check(first *error, key string, given string) string {
	if !utf8.ValidString(given) {
		refuse(first, key, "is not well-formed Unicode")
	} else if r.fits != nil && !r.fits(given) {
		unfit(first, key, r.wanted)
	}
	return given
}

func (r *textInput) read(first *error, key string, value jsonValue) string {
	if value[0] != '"' {
		unfit(first, key, r.wanted)
		return ""
	}
	return r.check(first, key, unquote(value))
}

// checkMap checks each value of a map. Of several errors, it keeps that of the first key.
func checkMap[G, H any](first *error, key string, given map[string]G, limit int, check func(*error, string, G) H, wanted string) map[string]H {
	if len(given) > limit {
		unfit(first, key, wanted)
		return nil
	}
	held := make(map[string]H, len(given))
	var earliest, err error
	var earliestName string
	for name, item := range given {
		if !utf8.ValidString(name) {
			refuse(first, key, "has a key that is not well-formed Unicode")
			return nil
		}
		err = nil
		if held[name] = check(&err, name, item); err != nil && (earliest == nil || name < earliestName) {
			earliest, earliestName = err, name
		}
	}
	if earliest != nil {
		refuseWithin(first, key, earliest)
	}
	return held
}

// sized gives a list of zeros, which is in room if that is large enough.
func sized[H any](room []H, size int) []H {
	if size > cap(room) {
		return make([]H, size)
	}
	return room[:size]
}

// A textSet is a hash table that is at most a quarter full. For short codes it takes half the time of a map.
type textSet struct {
	slots []nullable[string]
	shift int
}

func textSetOf[T ~string](texts ...T) *textSet {
	size := bits.Len(uint(len(texts))) + 2
	set := &textSet{make([]nullable[string], 1<<size), 64 - size}
	for _, text := range texts {
		*set.slot(string(text)) = some(string(text))
	}
	return set
}

func (set *textSet) has(text string) bool {
	return set.slot(text).ok
}

// slot gives the place that holds the text, or else the empty one that would.
func (set *textSet) slot(text string) *nullable[string] {
	var hash uint64
	for at := 0; at < len(text); at++ {
		hash = bits.RotateLeft64(hash, 7) ^ uint64(text[at])
	}
	at := int(hash * 0x9e3779b97f4a7c15 >> set.shift)
	for set.slots[at].ok && set.slots[at].value != text {
		at = (at + 1) & (len(set.slots) - 1)
	}
	return &set.slots[at]
}
