// Discounted answers the decision discounted.
func Discounted(in DiscountedInput) (result int64, err error) {
	cents := centsRule.check(&err, "cents", in.Cents)
	if err != nil {
		return result, err
	}
	return decideDiscounted(in.Member, cents), nil
}

// WithPostage answers the decision with postage.
func WithPostage(in WithPostageInput) (result int64, err error) {
	cents := centsRule.check(&err, "cents", in.Cents)
	if err != nil {
		return result, err
	}
	return decideWithPostage(cents, in.Member), nil
}

// WithPacking answers the decision with packing.
func WithPacking(in WithPackingInput) (result int64, err error) {
	cents := centsRule.check(&err, "cents", in.Cents)
	if err != nil {
		return result, err
	}
	return decideWithPacking(cents, in.Member), nil
}

// NeedsApproval answers the decision needs approval.
func NeedsApproval(in NeedsApprovalInput) (result bool, err error) {
	cents := centsRule.check(&err, "cents", in.Cents)
	if err != nil {
		return result, err
	}
	return decideNeedsApproval(cents, in.Member), nil
}

// DiscountedInput holds the inputs of Discounted.
type DiscountedInput struct {
	Member bool  `json:"member"`
	Cents  int64 `json:"cents"`
}

// WithPostageInput holds the inputs of WithPostage.
type WithPostageInput struct {
	Cents  int64 `json:"cents"`
	Member bool  `json:"member"`
}

// WithPackingInput holds the inputs of WithPacking.
type WithPackingInput struct {
	Cents  int64 `json:"cents"`
	Member bool  `json:"member"`
}

// NeedsApprovalInput holds the inputs of NeedsApproval.
type NeedsApprovalInput struct {
	Cents  int64 `json:"cents"`
	Member bool  `json:"member"`
}

// The rules. A number is held as a count of its last decimal place.

func decideDiscounted(memberValue bool, cents int64) int64 {
	if memberValue {
		return greatest(cents-500, 0)
	}
	return cents
}

func decideWithPostage(cents int64, memberValue bool) int64 {
	discounted := decideDiscounted(memberValue, cents)
	if discounted < 5000 {
		return discounted + 450
	}
	return discounted
}

func decideWithPacking(cents int64, memberValue bool) int64 {
	withPostage := decideWithPostage(cents, memberValue)
	return withPostage + 120
}

func decideNeedsApproval(cents int64, memberValue bool) bool {
	withPacking := decideWithPacking(cents, memberValue)
	return withPacking > 100_000
}
