// Package fixed holds amounts as whole numbers, as hand-written code for money does.
package fixed

import (
	"encoding/json"
	"math"
)

// Cents are hundredths, and Grams thousandths, of the number in JSON.
type (
	Cents int64
	Grams int64
)

func count(data []byte, unit float64) (int64, error) {
	var number float64
	err := json.Unmarshal(data, &number)
	return int64(math.Round(number * unit)), err
}

func (c *Cents) UnmarshalJSON(data []byte) error {
	cents, err := count(data, 100)
	*c = Cents(cents)
	return err
}

func (c Cents) MarshalJSON() ([]byte, error) {
	return json.Marshal(float64(c) / 100)
}

func (g *Grams) UnmarshalJSON(data []byte) error {
	grams, err := count(data, 1000)
	*g = Grams(grams)
	return err
}
