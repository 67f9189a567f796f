// Package flags is `new checkout` of examples/flags, by hand.
package flags

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"strconv"
	"strings"
)

type Input struct {
	UserID     string `json:"user_id"`
	AppVersion string `json:"app_version"`
}

func murmur3(data []byte) uint32 {
	mixed := func(word uint32) uint32 { return bits.RotateLeft32(word*0xcc9e2d51, 15) * 0x1b873593 }
	var state uint32
	rest := data
	for ; len(rest) >= 4; rest = rest[4:] {
		state = bits.RotateLeft32(state^mixed(binary.LittleEndian.Uint32(rest)), 13)*5 + 0xe6546b64
	}
	var tail [4]byte
	copy(tail[:], rest)
	state ^= mixed(binary.LittleEndian.Uint32(tail[:])) ^ uint32(len(data))
	state = (state ^ state>>16) * 0x85ebca6b
	state = (state ^ state>>13) * 0xc2b2ae35
	return state ^ state>>16
}

func Decide(in Input) (bool, error) {
	version, _, _ := strings.Cut(in.AppVersion, "+")
	version, _, isCandidate := strings.Cut(version, "-")
	parts := strings.Split(version, ".")
	if len(parts) != 3 {
		return false, errors.New("a malformed version")
	}
	var numbers [3]int
	for at, part := range parts {
		number, err := strconv.Atoi(part)
		if err != nil {
			return false, err
		}
		numbers[at] = number
	}
	if numbers[0] < 2 || numbers[0] == 2 && numbers[1] < 9 || numbers == [3]int{2, 9, 0} && isCandidate {
		return false, nil
	}
	return murmur3([]byte("new-checkout:"+in.UserID))%100 < 25, nil
}
