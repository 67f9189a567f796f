// Postage: The price in cents.
func Postage(in PostageInput) (result int64, err error) {
	zone := checkZone(&err, "zone", in.Zone)
	grams := gramsRule.check(&err, "grams", in.Grams)
	if err != nil {
		return result, err
	}
	return decidePostage(zone, grams, in.Express), nil
}

// PostageInput holds the inputs of Postage.
type PostageInput struct {
	Zone    Zone  `json:"zone"`
	Grams   int64 `json:"grams"`
	Express bool  `json:"express"`
}

// Zone is an enumeration of the policy.
type Zone string

const (
	ZoneHome   Zone = "home"
	ZoneEurope Zone = "europe"
	ZoneWorld  Zone = "world"
)

// Valid reports whether the policy knows the value.
func (value Zone) Valid() bool {
	switch value {
	case ZoneHome, ZoneEurope, ZoneWorld:
		return true
	}
	return false
}

// The rules. A number is held as a count of its last decimal place.

// decidePostage: The price in cents.
func decidePostage(zone string, grams int64, express bool) int64 {
	if grams > 20_000 {
		// freight
		return 9900
	}
	if zone == "world" && express {
		// world-express
		return 5900
	}
	if zone == "world" {
		// world
		return 2500
	}
	if zone == "home" && express {
		// home-express
		return 990
	}
	if zone == "home" && grams <= 50 {
		// letter
		return 95
	}
	if zone == "home" && grams > 50 && grams <= 2000 {
		// packet
		return 450
	}
	if zone == "home" && grams > 2000 {
		// parcel
		return 690
	}
	if zone == "europe" && express {
		// europe-express
		return 2900
	}
	if zone == "europe" && grams < 5000 {
		// europe-light
		return 1200
	}
	// europe-heavy
	return 1900
}
