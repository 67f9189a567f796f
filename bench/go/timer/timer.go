// Package timer times generated and hand-written code in turns, by the process's CPU time.
package timer

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"syscall"
)

const roundNanos, rounds = 30_000_000, 9

// A Contender has its answers to the inputs, and what a call took in each round.
type Contender struct {
	Answers any       `json:"answers"`
	Nanos   []float64 `json:"nanos"`
	name    string
	askAll  func() int
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func cpuNanos() int64 {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return usage.Utime.Nano() + usage.Stime.Nano()
}

// Of reads the file of inputs that the command line names into the function's own type.
func Of[In, Out any](name string, ask func(In) (Out, error)) *Contender {
	var inputs []In
	must(0, json.Unmarshal(must(os.ReadFile(os.Args[1])), &inputs))
	answers := make([]Out, len(inputs))
	return &Contender{Answers: answers, name: name, askAll: func() int {
		for at := range inputs {
			answers[at] = must(ask(inputs[at]))
		}
		return len(inputs)
	}}
}

// Compare prints the contenders as a JSON object, in their order.
func Compare(contenders ...*Contender) {
	for round := 0; round < rounds; round++ {
		for _, each := range contenders {
			calls, start := 0, cpuNanos()
			for cpuNanos()-start < roundNanos {
				calls += each.askAll()
			}
			each.Nanos = append(each.Nanos, float64(cpuNanos()-start)/float64(calls))
		}
	}
	var members []string
	for _, each := range contenders {
		members = append(members, fmt.Sprintf("%q:%s", each.name, must(json.Marshal(each))))
	}
	fmt.Printf("{%s}\n", strings.Join(members, ","))
}
