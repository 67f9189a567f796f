// Sizes answers the decision sizes.
func Sizes(in SizesInput) (result SizesResult, err error) {
	floors := floorsRule.check(&err, "floors", in.Floors)
	rooms := roomsRule.check(&err, "rooms", in.Rooms)
	doors := doorsRule.check(&err, "doors", in.Doors)
	if err != nil {
		return result, err
	}
	return giveSizesResult(decideSizes(floors, rooms, doors)), nil
}

// SizesInput holds the inputs of Sizes.
type SizesInput struct {
	Floors int64 `json:"floors"`
	Rooms  int64 `json:"rooms"`
	Doors  int64 `json:"doors"`
}

// SizesResult is a record of the policy.
type SizesResult struct {
	ByFloors Size `json:"by floors"`
	ByRooms  Size `json:"by rooms"`
	ByDoors  Size `json:"by doors"`
}

// Size is an enumeration of the policy.
type Size string

const (
	SizeFew  Size = "few"
	SizeSome Size = "some"
	SizeMany Size = "many"
)

// Valid reports whether the policy knows the value.
func (value Size) Valid() bool {
	switch value {
	case SizeFew, SizeSome, SizeMany:
		return true
	}
	return false
}

// The rules. A number is held as a count of its last decimal place.

func decideSize(count int64) string {
	if count < 5 {
		// few
		return "few"
	}
	if count >= 5 && count < 20 {
		// some
		return "some"
	}
	// many
	return "many"
}

func decideSizes(floors, rooms, doors int64) sizesRecord {
	return sizesRecord{byFloors: decideSize(floors), byRooms: decideSize(rooms), byDoors: decideSize(doors)}
}

type sizesRecord struct {
	byFloors string
	byRooms  string
	byDoors  string
}
