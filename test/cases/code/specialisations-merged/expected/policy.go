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
	ByFloors ByFloorsOrByRoomsOrByDoors `json:"by floors"`
	ByRooms  ByFloorsOrByRoomsOrByDoors `json:"by rooms"`
	ByDoors  ByFloorsOrByRoomsOrByDoors `json:"by doors"`
}

// ByFloorsOrByRoomsOrByDoors is an enumeration of the policy.
type ByFloorsOrByRoomsOrByDoors string

const (
	ByFloorsOrByRoomsOrByDoorsFew  ByFloorsOrByRoomsOrByDoors = "few"
	ByFloorsOrByRoomsOrByDoorsSome ByFloorsOrByRoomsOrByDoors = "some"
	ByFloorsOrByRoomsOrByDoorsMany ByFloorsOrByRoomsOrByDoors = "many"
)

// Valid reports whether the policy knows the value.
func (value ByFloorsOrByRoomsOrByDoors) Valid() bool {
	switch value {
	case ByFloorsOrByRoomsOrByDoorsFew, ByFloorsOrByRoomsOrByDoorsSome, ByFloorsOrByRoomsOrByDoorsMany:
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
