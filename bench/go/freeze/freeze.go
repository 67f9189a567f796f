// Package freeze is `deploy` of examples/freeze, by hand.
package freeze

import (
	"errors"
	"time"
)

type Input struct {
	At       time.Time
	Env      string
	TeamZone string `json:"team_zone"`
	Hotfix   bool
}

type Answer struct {
	Allowed bool   `json:"allowed"`
	Reason  string `json:"reason"`
}

func zone(name string) *time.Location {
	location, err := time.LoadLocation(name)
	if err != nil {
		panic(err)
	}
	return location
}

var (
	newYork    = zone("America/New_York")
	zones      = map[string]*time.Location{"America/New_York": newYork, "Europe/Berlin": zone("Europe/Berlin"), "Asia/Kolkata": zone("Asia/Kolkata")}
	freezeFrom = time.Date(2027, 12, 17, 17, 0, 0, 0, newYork)
	freezeTo   = time.Date(2028, 1, 3, 9, 0, 0, 0, newYork)
)

func Decide(in Input) (Answer, error) {
	location, known := zones[in.TeamZone]
	switch {
	case !known:
		return Answer{}, errors.New("an unknown zone")
	case in.Env == "staging":
		return Answer{true, "staging is never frozen"}, nil
	case in.Hotfix:
		return Answer{true, "a hotfix may always go"}, nil
	case !in.At.Before(freezeFrom) && in.At.Before(freezeTo):
		return Answer{false, "year-end freeze"}, nil
	}
	local := in.At.In(location)
	year, month, day := local.Date()
	weekday, hour := local.Weekday(), local.Hour()
	switch {
	case year == 2027 && (month == 1 && day == 1 || month == 3 && day == 26 || month == 7 && day == 5):
		return Answer{false, "holiday"}, nil
	case weekday == time.Saturday || weekday == time.Sunday || weekday == time.Friday && hour >= 12:
		return Answer{false, "weekend"}, nil
	case 9 <= hour && hour < 16:
		return Answer{true, "the team is at work"}, nil
	}
	return Answer{false, "out of hours"}, nil
}
