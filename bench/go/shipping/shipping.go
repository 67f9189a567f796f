// Package shipping is `quote` of examples/shipping, by hand, in cents and grams.
package shipping

import (
	"errors"
	"time"

	"byhand/fixed"
)

type Day struct{ time.Time }

func (d *Day) UnmarshalJSON(data []byte) (err error) {
	d.Time, err = time.Parse(`"2006-01-02"`, string(data))
	return err
}

func (d Day) MarshalJSON() ([]byte, error) {
	return []byte(d.Format(`"2006-01-02"`)), nil
}

type Item struct {
	Euros fixed.Cents
	Kilos fixed.Grams
	Tags  []string
}

type Input struct {
	Zone      string
	OrderedOn Day `json:"ordered_on"`
	Express   bool
	Items     []Item
}

type Quote struct {
	Euros     fixed.Cents `json:"euros"`
	ArrivesOn Day         `json:"arrives_on"`
}

func Decide(in Input) (Quote, error) {
	var value, price fixed.Cents
	var grams fixed.Grams
	var fragile, battery bool
	for _, item := range in.Items {
		value += item.Euros
		grams += item.Kilos
		for _, tag := range item.Tags {
			fragile, battery = fragile || tag == "fragile", battery || tag == "battery"
		}
	}
	var days int
	switch in.Zone {
	case "home":
		if days = 2; value < 5000 && grams <= 2000 {
			price = 450
		} else if value < 5000 {
			price = 690
		}
	case "europe":
		if days, price = 5, 1200; grams > 5000 {
			price += fixed.Cents((grams-5000)*85+500) / 1000
		}
	case "world":
		days, price = 12, 2500+fixed.Cents(grams*24+50)/100
	default:
		return Quote{}, errors.New("an unknown zone")
	}
	if in.Express {
		days, price = 1, price+900
	}
	if fragile {
		price += 250
	}
	if battery && in.Zone != "home" {
		price += 700
	}
	return Quote{price, Day{in.OrderedOn.AddDate(0, 0, days)}}, nil
}
