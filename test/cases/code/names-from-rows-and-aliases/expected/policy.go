// Couriers answers the decision couriers.
func Couriers(in CouriersInput) (result []Courier, err error) {
	var country nullable[string]
	if in.Country != nil {
		country = some(textOrNullRule.check(&err, "country", *in.Country))
	}
	lines := checkLines(&err, "lines", in.Lines, make([]lineRecord, 0, 16))
	if err != nil {
		return result, err
	}
	return giveList(decideCouriers(country, lines), giveEnum[Courier]), nil
}

// Line is a record of the policy.
type Line struct {
	Cents   int64 `json:"cents"`
	Fragile bool  `json:"fragile"`
}

// CouriersInput holds the inputs of Couriers.
type CouriersInput struct {
	Country *string `json:"country"`
	Lines   []Line  `json:"lines"`
}

// Courier is an enumeration of the policy.
type Courier string

const (
	CourierGlassLine Courier = "glass line"
	CourierPost      Courier = "post"
	CourierBike      Courier = "bike"
	CourierAir       Courier = "air"
)

// Valid reports whether the policy knows the value.
func (value Courier) Valid() bool {
	switch value {
	case CourierGlassLine, CourierPost, CourierBike, CourierAir:
		return true
	}
	return false
}

// The rules. A number is held as a count of its last decimal place.

func decideCouriers(country nullable[string], lines []lineRecord) []string {
	breakables := int64(0)
	for _, line := range lines {
		if line.fragile {
			breakables += 1
		}
	}
	if breakables > 2 {
		// careful
		return theCouriersCareful
	}
	var destination string
	if !country.ok {
		destination = "DE"
	} else {
		destination = country.value
	}
	if destination == "DE" || destination == "AT" {
		// domestic
		return theCouriersDomestic
	}
	if breakables >= 1 && breakables <= 2 {
		// padded
		return theCouriersPadded
	}
	// otherwise
	return theCouriersOtherwise
}

type lineRecord struct {
	cents   int64
	fragile bool
}

var theCouriersCareful = []string{"glass line"}

var theCouriersDomestic = []string{"post", "bike"}

var theCouriersPadded = []string{"air", "glass line"}

var theCouriersOtherwise = []string{"air"}
