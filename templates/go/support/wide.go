package support

import (
	"math"
	"math/big"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
)

// A wide is a decimal of up to wideDigits digits: a coefficient times 10^exponent.
type wide struct {
	// The coefficient is count, which then has at most 18 digits, unless large is set. Nothing changes large.
	count    int64
	large    *big.Int
	exponent int
}

// widen gives a count of 10^-scale.
func widen(count, scale int64) wide {
	return wide{count: count, exponent: -int(scale)}
}

func wideOfBig(coefficient *big.Int, exponent int) wide {
	if coefficient.Sign() == 0 {
		return wide{}
	}
	if coefficient.BitLen() < 60 {
		return wide{count: coefficient.Int64(), exponent: exponent}
	}
	return wide{large: coefficient, exponent: exponent}
}

func wideOfText(spelling string) wide {
	mantissa, power, _ := strings.Cut(spelling, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	coefficient, _ := new(big.Int).SetString(whole+fraction, 10)
	exponent, _ := strconv.Atoi(power)
	return wideHeld(wideOfBig(coefficient, exponent-len(fraction)))
}

// wideOf takes a finite double at its shortest decimal spelling.
func wideOf(double float64) wide {
	for unit, exponent := 1.0, 0; exponent > -15 && math.Abs(double*unit) < 1e14; unit, exponent = unit*100, exponent-2 {
		if count := math.Round(double * unit); count/unit == double {
			return wide{count: int64(count), exponent: exponent}
		}
	}
	return wideOfText(strconv.FormatFloat(double, 'e', -1, 64))
}

var plainDecimal = regexp.MustCompile(`^-?([0-9]+([.][0-9]+)?|[.][0-9]+)$`)

func wideParse(text string) nullable[wide] {
	if !plainDecimal.MatchString(text) {
		return nullable[wide]{}
	}
	return some(wideOfText(text))
}

// bigPowers holds the powers of ten that most steps need.
var bigPowers = func() (powers [2*powerDigits + 2]*big.Int) {
	powers[0] = big.NewInt(1)
	for at := 1; at < len(powers); at++ {
		powers[at] = new(big.Int).Mul(powers[at-1], big.NewInt(10))
	}
	return powers
}()

func bigPower(exponent int) *big.Int {
	if exponent < len(bigPowers) {
		return bigPowers[exponent]
	}
	return new(big.Int).Exp(bigPowers[1], big.NewInt(int64(exponent)), nil)
}

// wideCount gives x as a count of 10^last, which is no coarser than its own last place.
func wideCount(x wide, last int) *big.Int {
	if x.large == nil {
		x.large = big.NewInt(x.count)
	}
	if last == x.exponent {
		return x.large
	}
	return new(big.Int).Mul(x.large, bigPower(x.exponent-last))
}

// smallCounts gives both as counts of the finer last place, if they have room for their sum.
func smallCounts(a, b wide) (x, y int64, last int, ok bool) {
	x, y, last = a.count, b.count, a.exponent
	for ; last > b.exponent && abs(x) < 1e16; last-- {
		x *= 10
	}
	for ; b.exponent > last && abs(y) < 1e16; b.exponent-- {
		y *= 10
	}
	return x, y, last, a.large == nil && b.large == nil && last == b.exponent && abs(x)+abs(y) < 1e18 && last < 300
}

func bigCounts(a, b wide) (x, y *big.Int, last int) {
	last = int(least(int64(a.exponent), int64(b.exponent)))
	return wideCount(a, last), wideCount(b, last), last
}

// digitCount is 0 for 0.
func digitCount(n uint64) int {
	digits := bits.Len64(n) * 1233 >> 12
	if n >= uint64(powersOfTen[digits]) {
		digits++
	}
	return digits
}

// wideMagnitude gives how many digits stand before the point.
func wideMagnitude(x wide) int {
	if x.large == nil {
		return digitCount(uint64(abs(x.count))) + x.exponent
	}
	digits := int(float64(x.large.BitLen()) * (math.Ln2 / math.Ln10))
	if x.large.CmpAbs(bigPower(digits)) >= 0 {
		digits++
	}
	return digits + x.exponent
}

// bigRounded gives a / divisor as a count of 10^last: half to even, or else downward.
func bigRounded(a, divisor *big.Int, last int, isFloor bool) wide {
	both := new([2]big.Int)
	count, rest := both[0].QuoRem(a, divisor, &both[1])
	sign := rest.Sign() * divisor.Sign()
	goesOut := sign < 0
	if !isFloor {
		goesOut = rest.Lsh(rest, 1).CmpAbs(divisor)+int(count.Bit(0)) > 0
	}
	if goesOut {
		count.Add(count, rest.SetInt64(int64(sign)))
	}
	return wideOfBig(count, last)
}

// wideRounded gives a multiple of 10^last: half to even, or else downward.
func wideRounded(x wide, last int, isFloor bool) wide {
	if x.exponent >= last {
		return x
	}
	count, step, _, ok := smallCounts(x, wide{count: 1, exponent: last})
	if !ok {
		return bigRounded(wideCount(x, x.exponent), bigPower(last-x.exponent), last, isFloor)
	}
	if isFloor {
		return wide{count: floorDivide(count, step), exponent: last}
	}
	return wide{count: divideEvenly(count, step), exponent: last}
}

// wideHeld gives the nearest number that can be held.
func wideHeld(x wide) wide {
	x = wideRounded(x, int(greatest(int64(wideMagnitude(x)-wideDigits), -widePlaces)), false)
	if wideMagnitude(x) > wideMaxMagnitude {
		return wide{exponent: wideMaxMagnitude, count: int64(wideCount(x, x.exponent).Sign())}
	}
	return x
}

func wideAdd(a, b wide) wide {
	if x, y, last, ok := smallCounts(a, b); ok {
		return wide{count: x + y, exponent: last}
	}
	x, y, last := bigCounts(a, b)
	return wideHeld(wideOfBig(new(big.Int).Add(x, y), last))
}

func wideSubtract(a, b wide) wide {
	if b.large != nil {
		b.large = new(big.Int).Neg(b.large)
	}
	b.count = -b.count
	return wideAdd(a, b)
}

func wideMultiply(a, b wide) wide {
	exponent := a.exponent + b.exponent
	if a.large == nil && b.large == nil && math.Abs(float64(a.count)*float64(b.count)) < 9e17 && abs(int64(exponent)) < 300 {
		return wide{count: a.count * b.count, exponent: exponent}
	}
	return wideHeld(wideOfBig(new(big.Int).Mul(wideCount(a, a.exponent), wideCount(b, b.exponent)), exponent))
}

func wideDivide(a, b wide) wide {
	// At this last place the quotient has all its digits, or one too many.
	last := int(greatest(int64(wideMagnitude(a)-wideMagnitude(b)-wideDigits), -widePlaces))
	b.exponent += last
	x, y, _ := bigCounts(a, b)
	if x.CmpAbs(new(big.Int).Mul(y, bigPowers[wideDigits])) >= 0 {
		y, last = new(big.Int).Mul(y, bigPowers[1]), last+1
	}
	return wideHeld(bigRounded(x, y, last, false))
}

func wideModulo(a, b wide) wide {
	if x, y, last, ok := smallCounts(a, b); ok {
		return wide{count: modulo(x, y), exponent: last}
	}
	x, y, last := bigCounts(a, b)
	rest := new(big.Int).Rem(x, y)
	if rest.Sign()*y.Sign() < 0 {
		rest.Add(rest, y)
	}
	return wideHeld(wideOfBig(rest, last))
}

// limbs holds a step of a power in base 10^9, lowest first, where rounding needs no long division.
type limbs struct {
	at             [powerDigits/9 + 2]uint64
	size, exponent int
}

// multiply keeps powerDigits digits of the product, rounded half to even.
func (x *limbs) multiply(y *limbs) {
	var product [2*len(x.at) + 1]uint64
	for i, a := range x.at[:x.size] {
		for j, b := range y.at[:y.size] {
			product[i+j] += a * b
		}
	}
	size, cut := x.size+y.size, 0
	carry := func(from int) {
		for at := from; at < size; at++ {
			product[at], product[at+1] = product[at]%1e9, product[at+1]+product[at]/1e9
		}
		for size++; size > 1 && product[size-1] == 0; {
			size--
		}
	}
	carry(0)
	if excess := 9*(size-1) + digitCount(product[size-1]) - powerDigits; excess > 0 {
		cut = (excess - 1) / 9
		step := uint64(powersOfTen[excess-9*cut])
		rest, breaksTie := product[cut]%step, (product[cut]+product[cut+1]*1e9)/step%2
		for _, lower := range product[:cut] {
			breaksTie |= lower
		}
		if product[cut] -= rest; 2*rest > step || 2*rest == step && breaksTie != 0 {
			product[cut] += step
			carry(cut)
		}
	}
	x.size, x.exponent = copy(x.at[:], product[cut:size]), x.exponent+y.exponent+9*cut
}

func widePower(base wide, exponent int64) wide {
	coefficient := wideCount(base, base.exponent)
	count, limb := new(big.Int).Abs(coefficient), new(big.Int)
	factor, result := limbs{exponent: base.exponent}, limbs{size: 1}
	for result.at[0] = 1; count.Sign() > 0; factor.size++ {
		count.QuoRem(count, bigPowers[9], limb)
		factor.at[factor.size] = limb.Uint64()
	}
	// Past this exponent it only moves further from what can be held.
	for bit := bits.Len64(uint64(abs(exponent))) - 1; bit >= 0 && abs(int64(result.exponent)) <= pastReach; bit-- {
		result.multiply(&result)
		if abs(exponent)>>bit&1 == 1 {
			result.multiply(&factor)
		}
	}
	for at := result.size - 1; at >= 0; at-- {
		count.Add(count.Mul(count, bigPowers[9]), limb.SetUint64(result.at[at]))
	}
	if coefficient.Sign() < 0 && exponent%2 != 0 {
		count.Neg(count)
	}
	if exponent < 0 {
		return wideDivide(wide{count: 1}, wideOfBig(count, result.exponent))
	}
	return wideHeld(wideOfBig(count, result.exponent))
}

func wideRoot(x wide) wide {
	last := x.exponent>>1 - wideDigits - 1
	square := wideCount(x, 2*last)
	root := new(big.Int).Sqrt(square)
	// One more digit stands for whatever is left over.
	tail := big.NewInt(int64(square.Cmp(new(big.Int).Mul(root, root))))
	return wideHeld(wideOfBig(root.Add(root.Mul(root, bigPowers[1]), tail), last-1))
}

func wideRound(x wide, places int64) wide {
	return wideRounded(x, -int(places), false)
}

func wideFloor(x wide, places int64) wide {
	return wideRounded(x, -int(places), true)
}

// wideCompare is below, at or above 0, as a is to b.
func wideCompare(a, b wide) int64 {
	if x, y, _, ok := smallCounts(a, b); ok {
		return x - y
	}
	x, y, _ := bigCounts(a, b)
	return int64(x.Cmp(y))
}

// narrow gives x as a count of 10^-scale within 2^53: the odd one, if it lies between two.
func narrow(x wide, scale int64) int64 {
	const limit = 1<<53 - 1
	below := wideFloor(x, scale)
	count, _, _, ok := smallCounts(below, widen(0, scale))
	if !ok {
		large := wideCount(below, -int(scale))
		if count = large.Int64(); large.BitLen() > 60 {
			return limit * int64(large.Sign())
		}
	}
	if x.exponent < -int(scale) && wideCompare(x, below) != 0 {
		count |= 1
	}
	return greatest(-limit, least(count, limit))
}

func formatWide(x wide) string {
	places := int(greatest(0, -int64(x.exponent)))
	count := wideCount(x, -places)
	return minus(int64(count.Sign())) + withPoint(new(big.Int).Abs(count).String(), places)
}

// nearestDouble is infinite for a number that is too large.
func nearestDouble(x wide) float64 {
	if x.large == nil && abs(x.count) < 1<<53 && -22 <= x.exponent && x.exponent <= 0 {
		return float64(x.count) / math.Pow10(-x.exponent)
	}
	double, _ := strconv.ParseFloat(wideCount(x, x.exponent).String()+"e"+strconv.Itoa(x.exponent), 64)
	if double == 0 {
		return 0
	}
	return double
}
