package main

import "encoding/json"

// These only let main.go compile here. adapter.hbs declares them for the policies at hand.
var (
	deciders     map[string]func(string, []byte) (json.RawMessage, error)
	callers      map[string]func(string, entryCall) (json.RawMessage, error)
	appendQuoted func([]byte, string) []byte
)
