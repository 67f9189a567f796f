// Answers a JSON line with a JSON line: adapter POLICY decide|enter NAME_AS_JSON.
package main

import (
	"bufio"
	"encoding/json"
	"os"
)

type entryCall struct {
	Arguments json.RawMessage
	Folder    string
	Now       float64
}

func main() {
	var name string
	if err := json.Unmarshal([]byte(os.Args[3]), &name); err != nil {
		panic(err)
	}
	answer := deciders[os.Args[1]]
	if os.Args[2] == "enter" {
		answer = func(name string, line []byte) (json.RawMessage, error) {
			var call entryCall
			if err := json.Unmarshal(line, &call); err != nil {
				return nil, err
			}
			return callers[os.Args[1]](name, call)
		}
	}
	in, out := bufio.NewReaderSize(os.Stdin, 1<<16), bufio.NewWriterSize(os.Stdout, 1<<16)
	defer out.Flush()
	for {
		// A caller may wait for each answer.
		if in.Buffered() == 0 {
			out.Flush()
		}
		line, _ := in.ReadBytes('\n')
		if len(line) == 0 {
			return
		}
		key := `{"value":`
		value, err := answer(name, line)
		if err != nil {
			key = `{"error":`
			value = appendQuoted(nil, err.Error())
		}
		out.WriteString(key)
		out.Write(value)
		out.WriteString("}\n")
	}
}
