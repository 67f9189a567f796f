package support

import (
	"fmt"
)

// A reader checks the JSON under key, and gives what the policy holds for it.
type reader[H any] func(first *error, key string, value jsonValue) H

func booleanReader(wanted string) reader[bool] {
	return func(first *error, key string, value jsonValue) bool {
		if value != "true" && value != "false" {
			unfit(first, key, wanted)
		}
		return value == "true"
	}
}

func enumReader[G ~string](check func(*error, string, G) string) reader[string] {
	return func(first *error, key string, value jsonValue) string {
		return check(first, key, G(jsonText(value)))
	}
}

func orNull[H any](read reader[H]) reader[nullable[H]] {
	return func(first *error, key string, value jsonValue) nullable[H] {
		if value == "null" {
			return nullable[H]{}
		}
		return some(read(first, key, value))
	}
}

// listReader applies fits, unless that is nil, to a list whose items are all right.
func listReader[H any](read reader[H], limit int, fits func([]H) bool, wanted string) reader[[]H] {
	return func(first *error, key string, value jsonValue) (held []H) {
		content, ok := inside(value, '[')
		var err error
		failed := 0
		for content != "" && len(held) <= limit {
			if value, content = split(content); err == nil {
				failed = len(held)
			}
			held = append(held, read(&err, "", value))
		}
		if !ok || len(held) > limit || err == nil && fits != nil && !fits(held) {
			unfit(first, key, wanted)
		} else if err != nil {
			refuseItem(first, key, failed, err)
		}
		return held
	}
}

func mapReader[H any](read reader[H], limit int, wanted string) reader[map[string]H] {
	return func(first *error, key string, value jsonValue) map[string]H {
		members, ok := membersOf(value)
		if !ok {
			unfit(first, key, wanted)
		}
		entries := make(map[string]jsonValue, len(members))
		for _, each := range members {
			entries[each.key] = each.value
		}
		return checkMap(first, key, entries, limit, read, wanted)
	}
}

// fields holds the JSON of a record, of a decision's inputs or of an entry point's arguments, and its first error.
type fields struct {
	members []member
	err     error
}

// recordReader refuses any key but the allowed ones, unless that is nil.
func recordReader[H any](read func(*fields) H, allowed []string, wanted string) reader[H] {
	return func(first *error, key string, value jsonValue) (held H) {
		members, ok := membersOf(value)
		if !ok {
			unfit(first, key, wanted)
			return held
		}
		in := fields{members: members}
		if allowed != nil {
			in.err = strayKey(members, allowed)
		}
		if held = read(&in); in.err != nil {
			refuseWithin(first, key, in.err)
		}
		return held
	}
}

// strayKey reports the first key, by code point, that is not allowed.
func strayKey(members []member, allowed []string) error {
	var stray []string
	for _, each := range members {
		known := false
		for _, key := range allowed {
			known = known || key == each.key
		}
		if !known && (stray == nil || each.key < stray[0]) {
			stray = []string{each.key}
		}
	}
	if stray == nil {
		return nil
	}
	return &InputError{Path: stray, Problem: "is not allowed"}
}

func required[H any](in *fields, key string, read reader[H]) (held H) {
	value := valueUnder(in.members, key)
	if value == "" {
		refuse(&in.err, key, "is required")
		return held
	}
	return read(&in.err, key, value)
}

func withDefault[H any](in *fields, key string, read reader[H], fallback H) H {
	value := valueUnder(in.members, key)
	if value == "" {
		return fallback
	}
	return read(&in.err, key, value)
}

// optional reads a field that is null when it is left out, but may not be written as null.
func optional[H any](in *fields, key string, read reader[H]) nullable[H] {
	value := valueUnder(in.members, key)
	if value == "" {
		return nullable[H]{}
	}
	return some(read(&in.err, key, value))
}

// nullOr reads a field for which absent and null are the same.
func nullOr[H any](in *fields, key string, read reader[H]) nullable[H] {
	if valueUnder(in.members, key) == "null" {
		return nullable[H]{}
	}
	return optional(in, key, read)
}

// inputsOf takes a decision's inputs from a JSON object.
func inputsOf(inputs []byte) *fields {
	value, ok := parseJSON(inputs)
	if !ok {
		return &fields{err: &InputError{Problem: "is not valid JSON"}}
	}
	members, ok := membersOf(value)
	if !ok {
		return &fields{err: &InputError{Problem: "must be an object"}}
	}
	return &fields{members: members}
}

// onlyKeys refuses any key of a decision's inputs but the allowed ones.
func onlyKeys(in *fields, allowed []string) *fields {
	if in.err == nil {
		in.err = strayKey(in.members, allowed)
	}
	return in
}

// argumentsOf gives these names to the items of a JSON array.
func argumentsOf(arguments []byte, names ...string) *fields {
	if list, ok := parseJSON(arguments); ok {
		content, ok := inside(list, '[')
		members := make([]member, len(names))
		for index := 0; index < len(names) && content != ""; index++ {
			members[index].key = names[index]
			members[index].value, content = split(content)
		}
		if ok && content == "" {
			return &fields{members: members}
		}
	}
	return &fields{err: &InputError{Problem: fmt.Sprintf("the arguments must be a JSON array of %d values", len(names))}}
}
