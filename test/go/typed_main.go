// Asks typed functions through encoding/json: each line is [function, inputs]. typed.test.ts adds `functions`.
package main

import (
	"encoding/json"
	"os"

	"policies/everykind"
)

type answer struct {
	Value json.RawMessage `json:"value,omitempty"`
	Error string          `json:"error,omitempty"`

	// Again is the struct of inputs, marshalled.
	Again json.RawMessage `json:"again,omitempty"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func typed[In, Out any](decide func(In) (Out, error)) func([]byte) answer {
	return func(inputs []byte) answer {
		var in In
		must(0, json.Unmarshal(inputs, &in))
		result, err := decide(in)
		if err != nil {
			return answer{Error: err.Error(), Again: must(json.Marshal(in))}
		}
		return answer{Value: must(everykind.Spell(result)), Again: must(json.Marshal(in))}
	}
}

func main() {
	for in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); in.More(); {
		var line [2]json.RawMessage
		var at int
		must(0, in.Decode(&line))
		must(0, json.Unmarshal(line[0], &at))
		must(0, out.Encode(functions[at](line[1])))
	}
}
