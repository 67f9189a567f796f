package support

import (
	"math"
	"strconv"
	"strings"
)

// An integerInput is a whole number in a range.
type integerInput struct {
	min, max int64
	wanted   string
}

func (r *integerInput) check(first *error, key string, given int64) int64 {
	if given < r.min || given > r.max {
		unfit(first, key, r.wanted)
	}
	return given
}

func (r *integerInput) read(first *error, key string, value jsonValue) int64 {
	given := jsonFloat(value)
	if !(math.Abs(given) < 1e16) || given != math.Trunc(given) {
		unfit(first, key, r.wanted)
	}
	return r.check(first, key, int64(given))
}

// excess says what becomes of the places that an input has beyond its scale.
type excess int

const roundExcess, cutExcess, refuseExcess excess = 0, 1, 2

// A floatInput is held as a count of 10^-scale, and so are min and max.
type floatInput struct {
	scale    int
	min, max int64
	excess   excess
	fits     func(int64) bool
	wanted   string
}

func (r *floatInput) check(first *error, key string, given float64) int64 {
	unit := float64(powersOfTen[r.scale])
	units := math.RoundToEven(given * unit)
	if units/unit != given {
		switch r.excess {
		case roundExcess:
			units = halfEven(given, unit)
		case cutExcess:
			units = cutDown(given, unit)
		case refuseExcess:
			units = exactly(given, unit)
		}
	}
	if !(float64(r.min) <= units && units <= float64(r.max)) || r.fits != nil && !r.fits(int64(units)) {
		unfit(first, key, r.wanted)
	}
	return int64(units)
}

func (r *floatInput) read(first *error, key string, value jsonValue) int64 {
	return r.check(first, key, jsonFloat(value))
}

// A chosenInput is a whole number that has to be listed, or a multiple of another.
type chosenInput floatInput

func (r *chosenInput) check(first *error, key string, given int64) int64 {
	return (*floatInput)(r).check(first, key, float64(given))
}

func (r *chosenInput) read(first *error, key string, value jsonValue) int64 {
	return (*floatInput)(r).read(first, key, value)
}

// A decimalInput is held like a floatInput.
type decimalInput floatInput

func (r *decimalInput) check(first *error, key string, given Decimal) int64 {
	if units, ok := given.shifted(r.scale); ok && r.min <= units && units <= r.max && r.fits == nil {
		return units
	}
	return r.checkAny(first, key, given)
}

func (r *decimalInput) checkAny(first *error, key string, given Decimal) int64 {
	if r.excess == roundExcess {
		given = given.Round(r.scale)
	}
	units, ok := given.InUnits(r.scale)
	if !ok || units < r.min || units > r.max || r.fits != nil && !r.fits(units) {
		unfit(first, key, r.wanted)
	}
	return units
}

func (r *decimalInput) read(first *error, key string, value jsonValue) int64 {
	return (*floatInput)(r).read(first, key, value)
}

func oneOf(values ...int64) func(int64) bool {
	set := make(map[int64]bool, len(values))
	for _, value := range values {
		set[value] = true
	}
	return func(value int64) bool { return set[value] }
}

// halfEven rounds a number, at its shortest decimal spelling, to a count of 1/unit.
func halfEven(double, unit float64) float64 {
	// The conversion keeps the product from being fused with the subtraction.
	scaled := float64(double * unit)
	units := math.RoundToEven(scaled)
	// Away from a tie, the product's own error cannot change the answer.
	if 0.5-math.Abs(scaled-units) > math.Abs(scaled)*0x1p-51 || !(math.Abs(scaled) < 1e16) {
		return units
	}
	scale := int(math.Round(math.Log10(unit)))
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Abs(double), 'f', -1, 64), ".")
	fraction += strings.Repeat("0", scale)
	count, _ := strconv.ParseInt(whole+fraction[:scale], 10, 64)
	if rest := strings.TrimRight(fraction[scale:], "0"); rest > "5" || rest == "5" && count%2 == 1 {
		count++
	}
	return math.Copysign(float64(count), double)
}

func cutDown(double, unit float64) float64 {
	units := halfEven(double, unit)
	if units/unit > double {
		return units - 1
	}
	return units
}

func exactly(double, unit float64) float64 {
	if units := halfEven(double, unit); units/unit == double {
		return units
	}
	return math.NaN()
}

// A wideInput is read at its shortest decimal spelling, and rounded to its scale.
type wideInput struct {
	scale    int
	min, max float64
	wanted   string
}

func (r *wideInput) check(first *error, key string, given float64) wide {
	if !(math.Abs(given) <= math.MaxFloat64) {
		unfit(first, key, r.wanted)
		return wide{}
	}
	return r.hold(first, key, wideOf(given))
}

func (r *wideInput) hold(first *error, key string, given wide) wide {
	held := wideRound(given, int64(r.scale))
	double := nearestDouble(held)
	// A Decimal may be past an end by less than a double can show.
	if math.IsInf(double, 0) || double <= r.min && wideCompare(held, wideOf(r.min)) < 0 || double >= r.max && wideCompare(held, wideOf(r.max)) > 0 {
		unfit(first, key, r.wanted)
	}
	return held
}

func (r *wideInput) read(first *error, key string, value jsonValue) wide {
	return r.check(first, key, jsonFloat(value))
}

// A wideDecimalInput is held like a wideInput.
type wideDecimalInput wideInput

func (r *wideDecimalInput) check(first *error, key string, given Decimal) wide {
	held := given.wide()
	if held.large != nil {
		held = wideHeld(wideRound(held, int64(r.scale)))
	}
	return (*wideInput)(r).hold(first, key, held)
}

func (r *wideDecimalInput) read(first *error, key string, value jsonValue) wide {
	return (*wideInput)(r).read(first, key, value)
}

// A keyInput is any number, held as a count of 10^-scale within 2^53: the odd one, if it lies between two.
type keyInput struct {
	scale    int
	min, max float64
	wanted   string
}

func (r *keyInput) check(first *error, key string, given float64) int64 {
	if !(r.min <= given && given <= r.max) || math.IsInf(given, 0) {
		unfit(first, key, r.wanted)
	}
	unit := math.Pow10(r.scale)
	if !(math.Abs(given*unit) <= 1<<52) {
		return int64(math.Copysign(1<<53-1, given))
	}
	below := cutDown(given, unit)
	if below/unit == given {
		return int64(below)
	}
	return int64(below) | 1
}

func (r *keyInput) read(first *error, key string, value jsonValue) int64 {
	return r.check(first, key, jsonFloat(value))
}
