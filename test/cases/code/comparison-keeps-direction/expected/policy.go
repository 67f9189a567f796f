// Capped answers the decision capped.
func Capped(in CappedInput) (result bool, err error) {
	used := usedOrCapRule.check(&err, "used", in.Used)
	cap := usedOrCapRule.check(&err, "cap", in.Cap)
	if err != nil {
		return result, err
	}
	return decideCapped(used, cap), nil
}

// Adult answers the decision adult.
func Adult(in AdultInput) (result bool, err error) {
	age := ageRule.check(&err, "age", in.Age)
	if err != nil {
		return result, err
	}
	return decideAdult(age), nil
}

// Pensioner answers the decision pensioner.
func Pensioner(in PensionerInput) (result bool, err error) {
	age := ageRule.check(&err, "age", in.Age)
	if err != nil {
		return result, err
	}
	return decidePensioner(age), nil
}

// FarUnder answers the decision far_under.
func FarUnder(in FarUnderInput) (result bool, err error) {
	used := usedOrCapRule.check(&err, "used", in.Used)
	cap := usedOrCapRule.check(&err, "cap", in.Cap)
	if err != nil {
		return result, err
	}
	return decideFarUnder(used, cap), nil
}

// OverBySlack answers the decision over_by_slack.
func OverBySlack(in OverBySlackInput) (result bool, err error) {
	used := usedOrCapRule.check(&err, "used", in.Used)
	cap := usedOrCapRule.check(&err, "cap", in.Cap)
	if err != nil {
		return result, err
	}
	return decideOverBySlack(used, cap), nil
}

// Warning answers the decision warning.
func Warning(in WarningInput) (result WarningValue, err error) {
	used := usedOrCapRule.check(&err, "used", in.Used)
	if err != nil {
		return result, err
	}
	return WarningValue(decideWarning(used)), nil
}

// CappedInput holds the inputs of Capped.
type CappedInput struct {
	Used int64 `json:"used"`
	Cap  int64 `json:"cap"`
}

// AdultInput holds the inputs of Adult.
type AdultInput struct {
	Age int64 `json:"age"`
}

// PensionerInput holds the inputs of Pensioner.
type PensionerInput struct {
	Age int64 `json:"age"`
}

// FarUnderInput holds the inputs of FarUnder.
type FarUnderInput struct {
	Used int64 `json:"used"`
	Cap  int64 `json:"cap"`
}

// OverBySlackInput holds the inputs of OverBySlack.
type OverBySlackInput struct {
	Used int64 `json:"used"`
	Cap  int64 `json:"cap"`
}

// WarningInput holds the inputs of Warning.
type WarningInput struct {
	Used int64 `json:"used"`
}

// WarningValue is an enumeration of the policy.
type WarningValue string

const (
	WarningHigh WarningValue = "high"
	WarningLow  WarningValue = "low"
)

// Valid reports whether the policy knows the value.
func (value WarningValue) Valid() bool {
	switch value {
	case WarningHigh, WarningLow:
		return true
	}
	return false
}

// The rules. A number is held as a count of its last decimal place.

func decideCapped(used, cap int64) bool {
	return 100-used <= cap
}

func decideAdult(age int64) bool {
	return age >= theAdultFrom
}

func decidePensioner(age int64) bool {
	return 67 <= age
}

func decideFarUnder(used, cap int64) bool {
	return used-cap < -theSlack
}

func decideOverBySlack(used, cap int64) bool {
	return used - -theSlack > cap
}

func decideWarning(used int64) string {
	if used > 80 {
		return "high"
	}
	return "low"
}

const theAdultFrom = 18

const theSlack = 5
