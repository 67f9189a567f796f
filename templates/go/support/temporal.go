package support

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const dayMs = 86_400_000

// The calendar is worked in years that start in March, so that a leap day ends one. 400 years have 146,097 days.
// 1 March of the year 0 is 719,468 days before the epoch.
func epochDay(year, month, day int64) int64 {
	year += floorDivide(month-3, 12)
	cycles, years := floorDivide(year, 400), modulo(year, 400)
	return cycles*146_097 + years*365 + years/4 - years/100 + (153*modulo(month-3, 12)+2)/5 + day - 1 - 719_468
}

// civil undoes epochDay.
func civil(days int64) (year, month, day int64) {
	cycles, rest := floorDivide(days+719_468, 146_097), uint32(modulo(days+719_468, 146_097))
	years := (rest - rest/1460 + rest/36_524 - rest/146_096) / 365
	rest -= years*365 + years/4 - years/100
	months := (5*rest + 2) / 153
	return cycles*400 + int64(years+months/10), int64((months+2)%12 + 1), int64(rest - (153*months+2)/5 + 1)
}

// daysOf is not ok for a day that the years 1 to 9999 do not have.
func daysOf(year, month, day int64) nullable[int64] {
	days := epochDay(year, month, day)
	ok := 1 <= year && year <= 9999 && 1 <= month && month <= 12 && 1 <= day && day <= 31
	return nullable[int64]{days, ok && (day <= 28 || days < epochDay(year, month+1, 1))}
}

// civilDate gives year*10000 + month*100 + day.
func civilDate(days int64) int64 {
	year, month, day := civil(days)
	return year*10_000 + month*100 + day
}

// wholeNumber reads digits that a pattern has matched. A part that is left out is 0.
func wholeNumber(digits string) int64 {
	if digits == "" {
		return 0
	}
	number, _ := strconv.ParseInt(digits, 10, 64)
	return number
}

func milliseconds(fraction string) int64 {
	return wholeNumber((fraction + "000")[:3])
}

func parseDate(text string) nullable[int64] {
	date, err := time.Parse("2006-01-02", text)
	return nullable[int64]{date.Unix() / 86_400, err == nil && date.Year() >= 1}
}

// zoned is a time, or a date and time, as it was written. The offset is in seconds east of UTC.
type zoned struct {
	wall   int64
	offset nullable[int64]
	zone   nullable[string]
}

// cutPair takes two digits that spell less than limit off the text.
func cutPair(text string, limit int64) (number int64, rest string, ok bool) {
	if len(text) < 2 || text[0]-'0' > 9 || text[1]-'0' > 9 {
		return 0, text, false
	}
	number = int64(text[0]-'0')*10 + int64(text[1]-'0')
	return number, text[2:], number < limit
}

// cutClock takes hh:mm or hh:mm:ss off the text.
func cutClock(text string) (seconds int64, rest string, ok bool) {
	hours, rest, ok := cutPair(text, 24)
	seconds = hours * 3600
	for unit := int64(60); ok && unit > 0 && (unit > 1 || strings.HasPrefix(rest, ":")); unit /= 60 {
		count, after, fits := cutPair(strings.TrimPrefix(rest, ":"), 60)
		seconds, rest, ok = seconds+count*unit, after, fits && rest[0] == ':'
	}
	return seconds, rest, ok
}

func isZoneName(name string) bool {
	for at := 0; at < len(name); at++ {
		if c := name[at]; c|0x20-'a' >= 26 && (at == 0 || c-'/' > ':'-'/' && c != '_' && c != '+' && c != '-') {
			return false
		}
	}
	return name != ""
}

// parseClock reads a time on a day. Without an offset it may name only one of the zones.
func parseClock(text string, days int64, zones []string) nullable[zoned] {
	seconds, rest, ok := cutClock(text)
	moment := zoned{wall: days*dayMs + seconds*1000}
	if len(text)-len(rest) == len("hh:mm:ss") && strings.HasPrefix(rest, ".") {
		after := strings.TrimLeft(rest[1:], "0123456789")
		fraction := rest[1 : len(rest)-len(after)]
		moment.wall += milliseconds(fraction)
		rest, ok = after, ok && fraction != ""
	}
	if strings.HasPrefix(rest, "Z") {
		moment.offset, rest = some[int64](0), rest[1:]
	} else if strings.HasPrefix(rest, "+") || strings.HasPrefix(rest, "-") {
		offset, after, fits := cutClock(rest[1:])
		if rest[0] == '-' {
			offset = -offset
		}
		moment.offset, rest, ok = some(offset), after, ok && fits
	}
	if rest == "" {
		return nullable[zoned]{moment, ok}
	}
	if moment.zone = some(rest[1:]); rest[0] == '[' && strings.HasSuffix(rest, "]") {
		moment.zone.value = rest[1 : len(rest)-1]
	} else if rest[0] != '@' {
		ok = false
	}
	placed := moment.offset.ok
	for _, known := range zones {
		placed = placed || moment.zone.value == known
	}
	return nullable[zoned]{moment, ok && placed && isZoneName(moment.zone.value)}
}

func parseZonedTime(text string) nullable[zoned] {
	return parseClock(text, 0, nil)
}

func parseZonedInstant(text string, zones []string) nullable[zoned] {
	date, clock, _ := strings.Cut(text, "T")
	days := parseDate(date)
	if !days.ok {
		return nullable[zoned]{}
	}
	return parseClock(clock, days.value, zones)
}

// parseParts adds up a duration's parts, each in its unit. The first submatch is the sign.
func parseParts(parts []string, limit int64, units ...int64) nullable[int64] {
	if parts == nil || strings.HasSuffix(parts[0], "P") || strings.HasSuffix(parts[0], "T") {
		return nullable[int64]{}
	}
	var total int64
	for index, unit := range units {
		count := wholeNumber(parts[index+2])
		if count > (limit-total)/unit {
			return nullable[int64]{}
		}
		total += count * unit
	}
	if parts[1] == "-" {
		return some(-total)
	}
	return some(total)
}

var durationPattern = regexp.MustCompile(`^(-?)P(?:(\d{1,15})D)?(?:T(?:(\d{1,15})H)?(?:(\d{1,15})M)?(?:(\d{1,15})(?:\.(\d+))?S)?)?$`)

func parseDuration(text string) nullable[int64] {
	parts := durationPattern.FindStringSubmatch(text)
	if parts != nil {
		parts[6] = (parts[6] + "000")[:3]
	}
	return parseParts(parts, maxDuration, dayMs, 3_600_000, 60_000, 1000, 1)
}

var monthsPattern = regexp.MustCompile(`^(-?)P(?:(\d{1,15})Y)?(?:(\d{1,15})M)?$`)

func parseMonths(text string) nullable[int64] {
	return parseParts(monthsPattern.FindStringSubmatch(text), maxMonths, 12, 1)
}

func formatDate(days int64) string {
	return time.Unix(days*86_400, 0).UTC().Format("2006-01-02")
}

func formatFraction(ms int64) string {
	if ms%1000 == 0 {
		return ""
	}
	return fmt.Sprintf(".%03d", ms%1000)
}

func formatTime(ms int64) string {
	return time.UnixMilli(ms).UTC().Format("15:04:05") + formatFraction(ms)
}

func formatInstant(ms int64) string {
	return formatDate(floorDivide(ms, dayMs)) + "T" + formatTime(modulo(ms, dayMs)) + "Z"
}

func formatSuffix(moment zoned) string {
	offset := moment.offset.value
	switch {
	case !moment.offset.ok && moment.zone.ok:
		return "@" + moment.zone.value
	case !moment.offset.ok:
		return ""
	case offset == 0:
		return "Z"
	case offset < 0:
		return "-" + strings.TrimSuffix(formatTime(-offset*1000), ":00")
	}
	return "+" + strings.TrimSuffix(formatTime(offset*1000), ":00")
}

// formatWholeSuffix also gives the name that stands beside an offset, as an input may.
func formatWholeSuffix(moment zoned) string {
	if moment.offset.ok && moment.zone.ok {
		return formatSuffix(moment) + "[" + moment.zone.value + "]"
	}
	return formatSuffix(moment)
}

func formatZonedTime(moment zoned) string {
	return formatTime(moment.wall) + formatSuffix(moment)
}

func formatZonedInstant(moment zoned) string {
	return strings.TrimSuffix(formatInstant(moment.wall), "Z") + formatSuffix(moment)
}

func formatPart(count int64, letter string) string {
	if count == 0 {
		return ""
	}
	return strconv.FormatInt(count, 10) + letter
}

func formatDuration(ms int64) string {
	rest := abs(ms) % dayMs
	clock := formatPart(rest/3_600_000, "H") + formatPart(rest/60_000%60, "M")
	if rest%60_000 != 0 || ms == 0 {
		clock += strconv.FormatInt(rest/1000%60, 10) + formatFraction(rest) + "S"
	}
	return strings.TrimSuffix(minus(ms)+"P"+formatPart(abs(ms)/dayMs, "D")+"T"+clock, "T")
}

func formatMonths(months int64) string {
	if months == 0 {
		return "P0M"
	}
	return minus(months) + "P" + formatPart(abs(months)/12, "Y") + formatPart(abs(months)%12, "M")
}
