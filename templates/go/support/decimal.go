package support

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// A Decimal is an exact number: Units / 10^Scale, so 12.99 is {Units: 1299, Scale: 2}. Its zero value is 0.
//
// The functions of this package give each number one form, so == compares their results. Every generated package
// declares the same fields, so a conversion takes a value from one to another: other.Decimal(price).
type Decimal struct {
	Units int64
	Scale int16

	// High counts 10^18 units, for a number of more than 18 digits.
	High int64
}

// NewDecimal gives units / 10^scale. NewDecimal(1299, 2) is 12.99.
func NewDecimal(units int64, scale int16) Decimal {
	if scale < 0 || units >= 1e18 || units <= -1e18 {
		return decimalOfDigits(strconv.FormatInt(units, 10), int(scale))
	}
	for ; scale > 0 && units%10 == 0; scale-- {
		units /= 10
	}
	return Decimal{Units: units, Scale: scale}
}

// ParseDecimal reads text such as "12.99", "-.5" or "1e6". More digits than a policy can hold are an error.
func ParseDecimal(text string) (Decimal, error) {
	mantissa, power, hasPower := strings.Cut(strings.ToLower(text), "e")
	unsigned := strings.TrimLeft(mantissa, "+-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits := whole + fraction
	exponent, err := strconv.ParseInt(power, 10, 16)
	if digits == "" || strings.Trim(digits, "0123456789") != "" || len(mantissa) > len(unsigned)+1 || hasPower && errors.Is(err, strconv.ErrSyntax) {
		return Decimal{}, fmt.Errorf("%q is not a decimal number such as 12.99", text)
	}
	if len(strings.Trim(digits, "0")) > wideDigits {
		return Decimal{}, fmt.Errorf("%q has more than %d digits", text, wideDigits)
	}
	if abs(exponent)+int64(len(digits)) > 2*wideMaxMagnitude {
		return Decimal{}, fmt.Errorf("%q is out of range", text)
	}
	if mantissa[0] == '-' {
		digits = "-" + digits
	}
	return decimalOfDigits(digits, len(fraction)-int(exponent)), nil
}

// MustDecimal is ParseDecimal for a constant. It panics on an error.
func MustDecimal(text string) Decimal {
	d, err := ParseDecimal(text)
	if err != nil {
		panic(err)
	}
	return d
}

// DecimalOfFloat takes a float at its shortest decimal spelling, so 0.1 is 0.1. NaN and infinity are errors.
func DecimalOfFloat(double float64) (Decimal, error) {
	return ParseDecimal(strconv.FormatFloat(double, 'g', -1, 64))
}

// String gives every digit, with no exponent and no zeros after the last place.
func (d Decimal) String() string {
	return formatWide(d.wide())
}

// Fixed gives text with just so many places, rounded half to even: "4.50".
func (d Decimal) Fixed(places int) string {
	return d.Round(places).Rat().FloatString(places)
}

// Round rounds half to even.
func (d Decimal) Round(places int) Decimal {
	return decimalOfWide(wideRound(d.wide(), int64(places)))
}

// Cmp is -1, 0 or 1, as d is below, equal to or above other.
func (d Decimal) Cmp(other Decimal) int {
	return int(least(1, greatest(-1, wideCompare(d.wide(), other.wide()))))
}

// InUnits gives d as a count of 10^-places, such as cents for 2. It is not ok if that would lose a digit.
func (d Decimal) InUnits(places int) (units int64, ok bool) {
	if units, ok := d.shifted(places); ok {
		return units, true
	}
	whole := wideFloor(d.wide(), int64(places))
	if count := wideCount(whole, -places); count.IsInt64() && wideCompare(whole, d.wide()) == 0 {
		return count.Int64(), true
	}
	return 0, false
}

// Float64 gives the nearest float.
func (d Decimal) Float64() float64 {
	return nearestDouble(d.wide())
}

// Rat gives the same number, for arithmetic.
func (d Decimal) Rat() *big.Rat {
	places := int(greatest(0, int64(d.Scale)))
	return new(big.Rat).SetFrac(wideCount(d.wide(), -places), bigPower(places))
}

// MarshalJSON gives a JSON number with every digit.
func (d Decimal) MarshalJSON() ([]byte, error) {
	return d.MarshalText()
}

// UnmarshalJSON takes a JSON number, or a string that holds one.
func (d *Decimal) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	return d.UnmarshalText(bytes.Trim(data, `"`))
}

// MarshalText is String.
func (d Decimal) MarshalText() ([]byte, error) {
	return []byte(d.String()), nil
}

// UnmarshalText is ParseDecimal.
func (d *Decimal) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDecimal(string(text))
	return err
}

// shifted is the quick part of InUnits: it only adds zeros.
func (d Decimal) shifted(places int) (units int64, ok bool) {
	zeros := uint(places - int(d.Scale))
	if zeros > 18 || d.High != 0 {
		return 0, false
	}
	limit := powersOfTen[18-zeros]
	return d.Units * powersOfTen[zeros], -limit < d.Units && d.Units < limit
}

func (d Decimal) wide() wide {
	if d.High == 0 && -1e18 < d.Units && d.Units < 1e18 {
		return widen(d.Units, int64(d.Scale))
	}
	coefficient := new(big.Int).Mul(big.NewInt(d.High), big.NewInt(1e18))
	return wideOfBig(coefficient.Add(coefficient, big.NewInt(d.Units)), -int(d.Scale))
}

func decimalOfWide(x wide) Decimal {
	if x.large == nil {
		return NewDecimal(x.count, int16(-x.exponent))
	}
	return decimalOfDigits(x.large.String(), -x.exponent)
}

// decimalOfDigits gives the one form of a number: the fewest places, and a negative scale only past 18 digits.
func decimalOfDigits(signed string, scale int) Decimal {
	padded := strings.TrimLeft(signed, "-0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return Decimal{}
	}
	if scale -= len(padded) - len(digits); scale < 0 && len(digits)-scale <= 18 {
		digits, scale = digits+strings.Repeat("0", -scale), 0
	}
	cut := greatest(0, int64(len(digits)-18))
	d := Decimal{Units: wholeNumber(digits[cut:]), Scale: int16(scale), High: wholeNumber(digits[:cut])}
	if signed[0] == '-' {
		d.Units, d.High = -d.Units, -d.High
	}
	return d
}
