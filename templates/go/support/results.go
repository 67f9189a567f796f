package support

import (
	"math"
	"strconv"
)

// refuseUnheld reports a result that its Go type cannot hold, for which the code that gives it has panicked.
func refuseUnheld(err *error) {
	switch problem := recover().(type) {
	case nil:
	case *InputError:
		*err = problem
	default:
		panic(problem)
	}
}

// toFloat gives the nearest double, as both operands are exact.
func toFloat(units int64, scale int) float64 {
	return float64(units) / math.Pow10(scale)
}

func wideToFloat(x wide) float64 {
	double := nearestDouble(x)
	if math.IsInf(double, 0) {
		panic(&InputError{Problem: tooLarge})
	}
	return double
}

// wideToDecimal keeps every digit. As in every target, a number that no double can hold is an error.
func wideToDecimal(x wide) Decimal {
	if x.exponent > 0 {
		wideToFloat(x)
	}
	return decimalOfWide(x)
}

func same[T any](held T) T {
	return held
}

func giveEnum[G ~string](held string) G {
	return G(held)
}

func givePointer[H, G any](held nullable[H], give func(H) G) *G {
	if !held.ok {
		return nil
	}
	return Ptr(give(held.value))
}

func giveList[H, G any](held []H, give func(H) G) []G {
	given := make([]G, len(held))
	for index, item := range held {
		given[index] = give(item)
	}
	return given
}

func giveMap[H, G any](held map[string]H, give func(H) G) map[string]G {
	given := make(map[string]G, len(held))
	for key, item := range held {
		given[key] = give(item)
	}
	return given
}

func writeBoolean(held bool) jsonValue {
	return jsonValue(strconv.FormatBool(held))
}

func writeText(held string) jsonValue {
	return jsonValue(quote(held))
}

func writeInteger(held int64) jsonValue {
	return writeNumber(held, 0)
}

func writeNumber(units int64, scale int) jsonValue {
	return jsonValue(formatNumber(units, scale))
}

func writeWide(held wide) jsonValue {
	return jsonValue(strconv.FormatFloat(wideToFloat(held), 'f', -1, 64))
}

func writeOrNull[H any](held nullable[H], write func(H) jsonValue) jsonValue {
	if !held.ok {
		return "null"
	}
	return write(held.value)
}

func writeList[H any](held []H, write func(H) jsonValue) jsonValue {
	out := append(make([]byte, 0, 64), '[')
	for index, item := range held {
		out = append(separate(out, index), write(item)...)
	}
	return jsonValue(append(out, ']'))
}

func writeMap[H any](held map[string]H, write func(H) jsonValue) jsonValue {
	return writeObject(giveList(sortedKeys(held), func(key string) member { return member{key, write(held[key])} }))
}

func writeObject(members []member) jsonValue {
	out := append(make([]byte, 0, 256), '{')
	for index, each := range members {
		out = append(append(appendQuoted(separate(out, index), each.key), ':'), each.value...)
	}
	return jsonValue(append(out, '}'))
}

func separate(out []byte, index int) []byte {
	if index > 0 {
		return append(out, ',')
	}
	return out
}
