package support

import (
	"errors"
	"fmt"
	"math"
	"time"
)

// A Date is a day of the calendar, in no time zone.
type Date struct {
	Year  int
	Month time.Month
	Day   int
}

// DateOf gives the day that it is at t, in t's own location.
func DateOf(t time.Time) Date {
	year, month, day := t.Date()
	return Date{year, month, day}
}

// ParseDate reads text such as "2026-08-06".
func ParseDate(text string) (Date, error) {
	days := parseDate(text)
	return giveDate(days.value), misspelt(days.ok, text, "a date such as 2026-08-06")
}

// In gives the start of the day in a location.
func (d Date) In(location *time.Location) time.Time {
	return time.Date(d.Year, d.Month, d.Day, 0, 0, 0, 0, location)
}

// String gives text such as "2026-08-06".
func (d Date) String() string {
	return fmt.Sprintf("%s%04d-%02d-%02d", minus(int64(d.Year)), abs(int64(d.Year)), d.Month, d.Day)
}

// MarshalText is String.
func (d Date) MarshalText() ([]byte, error) {
	return []byte(d.String()), nil
}

// UnmarshalText is ParseDate.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDate(string(text))
	return err
}

func giveDate(days int64) Date {
	year, month, day := civil(days)
	return Date{int(year), time.Month(month), int(day)}
}

type dateInput struct {
	wanted string
}

func (r *dateInput) check(first *error, key string, given Date) int64 {
	return present(first, key, daysOf(int64(given.Year), int64(given.Month), int64(given.Day)), r.wanted)
}

func (r *dateInput) read(first *error, key string, value jsonValue) int64 {
	return present(first, key, parseDate(jsonText(value)), r.wanted)
}

// A TimeOfDay is the reading of a clock. Its zero value is midnight, with no offset.
type TimeOfDay struct {
	Hour, Minute, Second, Millisecond int

	// Offset is how far the clock is east of UTC. It counts only with HasOffset.
	Offset    time.Duration
	HasOffset bool

	// Zone is a name that may stand beside the offset.
	Zone string
}

// TimeOfDayOf gives what the clock reads at t, with t's offset.
func TimeOfDayOf(t time.Time) TimeOfDay {
	moment := zonedOf(t)
	moment.wall = modulo(moment.wall, dayMs)
	return timeOfDay(moment)
}

// ParseTimeOfDay reads text such as "14:23" or "14:23:05.25+02:00".
func ParseTimeOfDay(text string) (TimeOfDay, error) {
	moment := parseZonedTime(text)
	return timeOfDay(moment.value), misspelt(moment.ok, text, "a time such as 14:23:05")
}

// String gives text such as "14:23:05" or "14:23:05.250+02:00".
func (t TimeOfDay) String() string {
	clock := fmt.Sprintf("%02d:%02d:%02d", t.Hour, t.Minute, t.Second) + formatFraction(int64(t.Millisecond))
	return clock + formatWholeSuffix(t.zoned().value)
}

// MarshalText is String.
func (t TimeOfDay) MarshalText() ([]byte, error) {
	return []byte(t.String()), nil
}

// UnmarshalText is ParseTimeOfDay.
func (t *TimeOfDay) UnmarshalText(text []byte) (err error) {
	*t, err = ParseTimeOfDay(string(text))
	return err
}

// zoned is not ok for what no input may be.
func (t TimeOfDay) zoned() nullable[zoned] {
	moment := zoned{wall: int64(((t.Hour*60+t.Minute)*60+t.Second)*1000 + t.Millisecond)}
	ok := uint(t.Hour) < 24 && uint(t.Minute) < 60 && uint(t.Second) < 60 && uint(t.Millisecond) < 1000
	if t.HasOffset {
		moment.offset = some(int64(t.Offset / time.Second))
		ok = ok && t.Offset%time.Second == 0 && abs(moment.offset.value) < 86_400
	}
	if t.Zone != "" {
		moment.zone = some(t.Zone)
		ok = ok && t.HasOffset && isZoneName(t.Zone)
	}
	return nullable[zoned]{moment, ok}
}

func timeOfDay(moment zoned) TimeOfDay {
	t := giveTime(moment.wall)
	t.Offset, t.HasOffset, t.Zone = time.Duration(moment.offset.value)*time.Second, moment.offset.ok, moment.zone.value
	return t
}

func giveTime(ms int64) TimeOfDay {
	return TimeOfDay{Hour: int(ms / 3_600_000), Minute: int(ms / 60_000 % 60), Second: int(ms / 1000 % 60), Millisecond: int(ms % 1000)}
}

// giveZonedTime drops a zone's name where there is an offset, as the JSON of a result does.
func giveZonedTime(moment zoned) TimeOfDay {
	if moment.offset.ok {
		moment.zone = nullable[string]{}
	}
	return timeOfDay(moment)
}

type timeInput struct {
	wanted string
}

func (r *timeInput) check(first *error, key string, given TimeOfDay) zoned {
	return present(first, key, given.zoned(), r.wanted)
}

func (r *timeInput) read(first *error, key string, value jsonValue) zoned {
	return present(first, key, parseZonedTime(jsonText(value)), r.wanted)
}

// Unzoned is the location of a date and time that has no offset, such as 2026-08-06T14:23:05.
// It is known by its name, so that of any generated package will do.
var Unzoned = time.FixedZone("(unzoned)", 0)

// zonedOf keeps the name of a location, but not that of time.UTC or time.Local.
func zonedOf(t time.Time) zoned {
	_, offset := t.Zone()
	moment := zoned{wall: t.UnixMilli() + int64(offset)*1000, offset: some(int64(offset))}
	if location := t.Location(); location != time.UTC && location != time.Local {
		if name := location.String(); isZoneName(name) {
			moment.zone = some(name)
		} else if name == Unzoned.String() {
			moment.offset = nullable[int64]{}
		}
	}
	return moment
}

// timeOf needs the machine's zone data for a date and time that has a zone but no offset.
func timeOf(moment zoned) (time.Time, error) {
	offset := int(moment.offset.value)
	switch {
	case moment.offset.ok && !moment.zone.ok && offset == 0:
		return giveInstant(moment.wall), nil
	case moment.offset.ok:
		return time.UnixMilli(moment.wall - int64(offset)*1000).In(time.FixedZone(moment.zone.value, offset)), nil
	case !moment.zone.ok:
		return time.UnixMilli(moment.wall).In(Unzoned), nil
	}
	location, err := time.LoadLocation(moment.zone.value)
	if err != nil {
		return time.Time{}, err
	}
	// Unlike time.Date, this settles which instant a repeated or skipped reading is.
	offsetAt := func(lead int64) int64 {
		_, offset := time.UnixMilli(moment.wall - lead).In(location).Zone()
		return int64(offset) * 1000
	}
	lead := offsetAt(dayMs)
	if after := offsetAt(lead); offsetAt(after) == after {
		lead = after
	}
	return time.UnixMilli(moment.wall - lead).In(location), nil
}

func giveInstant(ms int64) time.Time {
	return time.UnixMilli(ms).UTC()
}

// giveZonedInstant drops a zone's name where there is an offset, as the JSON of a result does.
func giveZonedInstant(moment zoned) time.Time {
	if moment.offset.ok {
		moment.zone = nullable[string]{}
	}
	t, err := timeOf(moment)
	if err != nil {
		panic(&InputError{Problem: "the result has no offset: " + err.Error()})
	}
	return t
}

// An instantInput may name one of its zones in place of an offset.
type instantInput struct {
	zones  []string
	wanted string
}

func (r *instantInput) check(first *error, key string, given time.Time) zoned {
	moment := zonedOf(given)
	if given == (time.Time{}) {
		refuse(first, key, "is required")
	} else if abs(given.Unix()) > 2*maxEpoch || moment.wall < minInstant || moment.wall > maxInstant || abs(moment.offset.value) >= 86_400 {
		unfit(first, key, r.wanted)
	}
	return moment
}

func (r *instantInput) read(first *error, key string, value jsonValue) zoned {
	return present(first, key, parseZonedInstant(jsonText(value), r.zones), r.wanted)
}

func durationOf(ms int64) (time.Duration, error) {
	if abs(ms) > math.MaxInt64/int64(time.Millisecond) {
		return 0, errors.New(formatDuration(ms) + " is too long for a time.Duration")
	}
	return time.Duration(ms) * time.Millisecond, nil
}

func giveDuration(ms int64) time.Duration {
	duration, err := durationOf(ms)
	if err != nil {
		panic(&InputError{Problem: "the result " + err.Error()})
	}
	return duration
}

type durationInput struct {
	wanted string
}

func (r *durationInput) check(_ *error, _ string, given time.Duration) int64 {
	return given.Milliseconds()
}

func (r *durationInput) read(first *error, key string, value jsonValue) int64 {
	return present(first, key, parseDuration(jsonText(value)), r.wanted)
}

// A MonthSpan is a duration of years and months, as a count of months.
type MonthSpan int64

// String gives text such as "P1Y2M".
func (m MonthSpan) String() string {
	return formatMonths(int64(m))
}

// MarshalText is String.
func (m MonthSpan) MarshalText() ([]byte, error) {
	return []byte(m.String()), nil
}

// UnmarshalText reads text such as "P1Y2M".
func (m *MonthSpan) UnmarshalText(text []byte) error {
	months := parseMonths(string(text))
	*m = MonthSpan(months.value)
	return misspelt(months.ok, string(text), "a duration such as P1Y2M")
}

func giveMonths(months int64) MonthSpan {
	return MonthSpan(months)
}

type monthsInput struct {
	wanted string
}

func (r *monthsInput) check(first *error, key string, given MonthSpan) int64 {
	return present(first, key, nullable[int64]{int64(given), -maxMonths <= given && given <= maxMonths}, r.wanted)
}

func (r *monthsInput) read(first *error, key string, value jsonValue) int64 {
	return present(first, key, parseMonths(jsonText(value)), r.wanted)
}

func present[H any](first *error, key string, held nullable[H], wanted string) H {
	if !held.ok {
		unfit(first, key, wanted)
	}
	return held.value
}

func misspelt(ok bool, text, wanted string) error {
	if ok {
		return nil
	}
	return fmt.Errorf("%q is not %s", text, wanted)
}
