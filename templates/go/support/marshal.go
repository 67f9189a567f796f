package support

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// jsonKey gives a field's key, which is in the tag "key" if encoding/json would not take it.
func jsonKey(field reflect.StructField) (key string, omitZero bool) {
	key, _, omitZero = strings.Cut(field.Tag.Get("json"), ",")
	return key + field.Tag.Get("key"), omitZero
}

// marshalRecord spells a struct as the policy does, where encoding/json would not.
func marshalRecord(record any) ([]byte, error) {
	var members []member
	var err error
	for value, at := reflect.ValueOf(record), 0; at < value.NumField(); at++ {
		if key, omitZero := jsonKey(value.Type().Field(at)); !omitZero || !value.Field(at).IsZero() {
			members = append(members, member{key, marshalValue(&err, value.Field(at))})
		}
	}
	return []byte(writeObject(members)), err
}

func marshalValue(first *error, value reflect.Value) jsonValue {
	within := func(item reflect.Value) jsonValue { return marshalValue(first, item) }
	switch given := value.Interface().(type) {
	case time.Time:
		moment := zonedOf(given)
		return writeText(formatZonedInstant(zoned{wall: moment.wall}) + formatWholeSuffix(moment))
	case time.Duration:
		return writeText(formatDuration(given.Milliseconds()))
	}
	switch value.Kind() {
	case reflect.Pointer:
		return writeOrNull(nullable[reflect.Value]{value.Elem(), !value.IsNil()}, within)
	case reflect.Slice:
		return writeList(upTo(int64(value.Len())), func(at int64) jsonValue { return within(value.Index(int(at))) })
	case reflect.Map:
		entries := make(map[string]reflect.Value, value.Len())
		for _, key := range value.MapKeys() {
			entries[key.String()] = value.MapIndex(key)
		}
		return writeMap(entries, within)
	}
	data, err := json.Marshal(value.Interface())
	if *first == nil {
		*first = err
	}
	return jsonValue(data)
}

// unmarshalRecord fills the struct that record points to from the policy's spelling.
func unmarshalRecord(data []byte, record any) error {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(data, &members); err != nil {
		return err
	}
	for value, at := reflect.ValueOf(record).Elem(), 0; at < value.NumField(); at++ {
		key, _ := jsonKey(value.Type().Field(at))
		if data, ok := members[key]; ok {
			if err := unmarshalValue(data, value.Field(at)); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	return nil
}

func unmarshalValue(data json.RawMessage, value reflect.Value) (err error) {
	// Of two pointers, the outer says that the field is there, and the inner that it is not null.
	if string(data) == "null" && (value.Kind() != reflect.Pointer || value.Type().Elem().Kind() != reflect.Pointer) {
		return json.Unmarshal(data, value.Addr().Interface())
	}
	switch into := value.Addr().Interface().(type) {
	case *time.Time:
		*into, err = unmarshalTime(jsonText(jsonValue(data)), data)
		return err
	case *time.Duration:
		ms := parseDuration(jsonText(jsonValue(data)))
		if !ms.ok {
			return fmt.Errorf("%s is not a duration such as P1DT2H", data)
		}
		*into, err = durationOf(ms.value)
		return err
	}
	switch value.Kind() {
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		return unmarshalValue(data, value.Elem())
	case reflect.Slice:
		var items []json.RawMessage
		err = json.Unmarshal(data, &items)
		value.Set(reflect.MakeSlice(value.Type(), len(items), len(items)))
		for at := 0; at < len(items) && err == nil; at++ {
			err = unmarshalValue(items[at], value.Index(at))
		}
		return err
	case reflect.Map:
		var entries map[string]json.RawMessage
		err = json.Unmarshal(data, &entries)
		value.Set(reflect.MakeMap(value.Type()))
		for keys, at := sortedKeys(entries), 0; at < len(keys) && err == nil; at++ {
			item := reflect.New(value.Type().Elem()).Elem()
			err = unmarshalValue(entries[keys[at]], item)
			value.SetMapIndex(reflect.ValueOf(keys[at]), item)
		}
		return err
	}
	return json.Unmarshal(data, value.Addr().Interface())
}

func unmarshalTime(text string, data json.RawMessage) (time.Time, error) {
	// Whichever zone it names is allowed here. The policy has its own say when it is asked.
	zone := strings.TrimSuffix(text[strings.IndexAny(text, "@[")+1:], "]")
	moment := parseZonedInstant(text, []string{zone})
	if !moment.ok {
		return time.Time{}, fmt.Errorf("%s is not a date and time such as 2026-08-06T14:23:05Z", data)
	}
	return timeOf(moment.value)
}
