package support

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"
)

// An Option gives one call its own folder or time.
type Option func(*settings)

type settings struct {
	folder string
	now    nullable[float64]
}

// WithFolder reads the policy's documents from folder.
func WithFolder(folder string) Option {
	return func(call *settings) { call.folder = folder }
}

// WithTime decides as of now.
func WithTime(now time.Time) Option {
	return WithEpoch(toFloat(now.UnixMilli(), 3))
}

// WithEpoch decides as of a time in epoch seconds.
func WithEpoch(seconds float64) Option {
	return func(call *settings) { call.now = some(seconds) }
}

func settingsOf(options []Option) (call settings) {
	for _, option := range options {
		option(&call)
	}
	return call
}

func folderOf(first *error, options []Option, variable, fallback string) string {
	if folder := settingsOf(options).folder; folder != "" {
		return folder
	}
	if folder := os.Getenv(variable); folder != "" {
		return folder
	}
	if fallback != "~" && !strings.HasPrefix(fallback, "~/") {
		return fallback
	}
	home, err := os.UserHomeDir()
	if err != nil && *first == nil {
		// Another folder would hold no documents, and the policy would take that for an answer.
		*first = fmt.Errorf("%w; set it or %s, or pass WithFolder", err, variable)
	}
	return home + fallback[1:]
}

func clockOf(first *error, options []Option, epoch *floatInput, name, variable string) int64 {
	call := settingsOf(options)
	if setting := os.Getenv(variable); setting != "" && !call.now.ok {
		value, ok := parseJSON([]byte(setting))
		if !ok {
			value = "null"
		}
		return epoch.read(first, variable, value)
	}
	if !call.now.ok {
		WithTime(time.Now())(&call)
	}
	return epoch.check(first, name, call.now.value)
}

func tooDeep(text jsonValue) bool {
	for at, depth := 0, 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = closingQuote(text, at)
		case '{', '[':
			if depth++; depth > maxDepth {
				return true
			}
		case '}', ']':
			depth--
		}
	}
	return false
}

// validAtAnyDepth checks syntax token by token, since json.Valid gives up on deep nesting.
func validAtAnyDepth(data []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	for depth := 0; ; {
		token, err := decoder.Token()
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if err != nil || depth == 0 {
			return err == nil && len(bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n")) == 0 && utf8.Valid(data)
		}
	}
}

// load gives a JSON file's content and modification time. The content is empty if there is no file.
func load(path string) (content jsonValue, modified int64, err error) {
	// Opening a FIFO must not wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return "", 0, nil
	}
	unreadable := errors.New("cannot be read")
	if err != nil {
		return "", 0, unreadable
	}
	defer file.Close()
	facts, err := file.Stat()
	if err != nil || !facts.Mode().IsRegular() {
		return "", 0, unreadable
	}
	if facts.Size() > maxBytes {
		return "", 0, fmt.Errorf("is larger than %d MiB", maxBytes>>20)
	}
	buffer := bytes.NewBuffer(make([]byte, 0, facts.Size()+bytes.MinRead))
	if _, err := buffer.ReadFrom(file); err != nil {
		return "", 0, unreadable
	}
	data := bytes.TrimPrefix(buffer.Bytes(), []byte("\uFEFF"))
	content, valid := parseJSON(data)
	if tooDeep(content) && (valid || validAtAnyDepth(data)) {
		return "", 0, fmt.Errorf("is nested deeper than %d levels", maxDepth)
	}
	if !valid {
		return "", 0, errors.New("is not valid JSON")
	}
	return content, least(greatest(facts.ModTime().Unix(), 0), maxEpoch), nil
}

// memberOf is empty if there is no such member, or no object.
func memberOf(object jsonValue, key string) (found jsonValue) {
	if object == "" {
		return ""
	}
	for content, _ := inside(object, '{'); content != ""; {
		name, value, rest := nextMember(content)
		if content = rest; name == key {
			found = value
		}
	}
	return found
}

// withMember adds a member to an object. As the last of duplicate keys, it wins.
func withMember(object jsonValue, key string, value jsonValue) jsonValue {
	content, _ := inside(object, '{')
	if content != "" {
		content += ","
	}
	return "{" + content + writeText(key) + ":" + value + "}"
}

// narrowed gives an object whose member name, if that is an object too, has only its entry under key.
func narrowed(object jsonValue, name, key string) jsonValue {
	entries := memberOf(object, name)
	if entries == "" || entries[0] != '{' {
		return object
	}
	if entry := memberOf(entries, key); entry != "" {
		return withMember(object, name, withMember("{}", key, entry))
	}
	return withMember(object, name, "{}")
}

// readDocument gives the state, value, path and problem of a file, or of its entry under key.
// With within, the file is read whole, but those maps in it keep only that entry.
// The field named by modified takes the file's modification time if it is null.
func readDocument[H any](path string, read reader[H], key, modified []string, within ...string) (string, nullable[H], string, string) {
	content, seconds, err := load(path)
	for _, name := range within {
		content = narrowed(content, name, key[0])
	}
	if within != nil {
		key = nil
	}
	if key != nil && content != "" {
		if content[0] != '{' {
			err = errors.New("must be an object")
		}
		content = memberOf(content, key[0])
	}
	if err != nil {
		return "invalid", nullable[H]{}, path, err.Error()
	}
	if content == "" {
		return "missing", nullable[H]{}, path, ""
	}
	if modified != nil && content[0] == '{' {
		if written := memberOf(content, modified[0]); written == "" || written == "null" {
			content = withMember(content, modified[0], writeNumber(seconds, 0))
		}
	}
	held := read(&err, "", content)
	if problem, refused := err.(*InputError); refused {
		problem.Path = append(key, problem.Path[1:]...)
		return "invalid", nullable[H]{}, path, problem.Error()
	}
	return "ok", some(held), path, ""
}
