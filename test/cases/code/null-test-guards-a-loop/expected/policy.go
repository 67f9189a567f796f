// Shortlisted answers the decision shortlisted.
func Shortlisted(in ShortlistedInput) (result ShortlistedValue, err error) {
	var scores nullable[[]int64]
	if in.Scores != nil {
		scores = some(checkScores(&err, "scores", *in.Scores))
	}
	if err != nil {
		return result, err
	}
	return ShortlistedValue(decideShortlisted(in.Vip, scores)), nil
}

// ShortlistedInput holds the inputs of Shortlisted.
type ShortlistedInput struct {
	Vip    bool     `json:"vip"`
	Scores *[]int64 `json:"scores"`
}

// ShortlistedValue is an enumeration of the policy.
type ShortlistedValue string

const (
	ShortlistedYes ShortlistedValue = "yes"
	ShortlistedNo  ShortlistedValue = "no"
)

// Valid reports whether the policy knows the value.
func (value ShortlistedValue) Valid() bool {
	switch value {
	case ShortlistedYes, ShortlistedNo:
		return true
	}
	return false
}

// The rules. A number is held as a count of its last decimal place.

func decideShortlisted(vip bool, scores nullable[[]int64]) string {
	holds := false
	if vip && scores.ok {
		found := false
		for _, score := range scores.value {
			if score > 90 {
				found = true
				break
			}
		}
		holds = found
	}
	passed := holds
	if passed {
		// passed
		return "yes"
	}
	// others
	return "no"
}
