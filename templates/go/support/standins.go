// Package support is the helper code from which each generated package takes the definitions that it needs.
// An empty line parts one definition from the next, so none stands within a function.
//
// This file only lets the others compile here. The generator writes these names with their real values.
package support

import "encoding/json"

const (
	wideDigits, widePlaces, wideMaxMagnitude, powerDigits, pastReach = 1, 1, 1, 9, 1
	minInstant, maxInstant, maxDuration, maxMonths, maxEpoch         = 1, 1, 1, 1, 1
	maxDepth, maxBytes                                               = 1, 1
	tooLarge                                                         = ""
)

var Evaluate func(string, []byte) (json.RawMessage, error)

var Call func(string, []byte, ...Option) (json.RawMessage, error)
