# Days since 1970-01-01 as year * 10000 + month * 100 + day. Years start in March here, and eras last 400 years.
function civil_date(days,   era, year, month) {
  era = floor_divide(days + 719468, 146097)
  days += 719468 - era * 146097
  year = int((days - int(days / 1460) + int(days / 36524) - int(days / 146096)) / 365)
  days -= 365 * year + int(year / 4) - int(year / 100)
  month = int((5 * days + 2) / 153)
  days -= int((153 * month + 2) / 5)
  return (era * 400 + year + (month > 9)) * 10000 + ((month + 2) % 12 + 1) * 100 + days + 1
}

function epoch_day(year, month, day,   era) {
  era = floor_divide(year -= month < 3, 400)
  year -= era * 400
  day += int((153 * ((month + 9) % 12) + 2) / 5) - 1
  return era * 146097 + year * 365 + int(year / 4) - int(year / 100) + day - 719468
}

function date_text(days,   date, year) {
  year = floor_divide(date = civil_date(days), 10000)
  date -= year * 10000
  return sprintf("%s%04.0f-%02d-%02d", year < 0 ? "-" : "", abs(year), int(date / 100), date % 100)
}

function time_text(ms) {
  return sprintf("%02d:%02d:%02d", int(ms / 3600000), int(ms / 60000) % 60, int(ms / 1000) % 60) fraction_text(ms)
}

function fraction_text(ms) {
  return ms % 1000 ? sprintf(".%03d", ms % 1000) : ""
}

function instant_text(ms) {
  return date_text(floor_divide(ms, 86400000)) "T" time_text(modulo(ms, 86400000)) "Z"
}

function suffix_text(moment,   offset) {
  offset = Value[moment, "offset"]
  if (offset == NULL) return Value[moment, "zone"] == NULL ? "" : "@" Value[moment, "zone"]
  return offset ? (offset < 0 ? "-" : "+") substr(time_text(abs(offset) * 1000), 1, offset % 60 ? 8 : 5) : "Z"
}

function zoned_time_text(moment) {
  return time_text(Value[moment, "wall"]) suffix_text(moment)
}

function zoned_instant_text(moment,   text) {
  text = instant_text(Value[moment, "wall"])
  return substr(text, 1, length(text) - 1) suffix_text(moment)
}

function duration_text(ms,   time) {
  if (ms <= 0) return ms ? "-" duration_text(-ms) : "PT0S"
  time = part_text(int(ms / 3600000) % 24, "H") part_text(int(ms / 60000) % 60, "M")
  if (ms % 60000) time = time (int(ms / 1000) % 60) fraction_text(ms) "S"
  return "P" part_text(int(ms / 86400000), "D") (time == "" ? "" : "T" time)
}

function months_text(months) {
  if (months <= 0) return months ? "-" months_text(-months) : "P0M"
  return "P" part_text(int(months / 12), "Y") part_text(months % 12, "M")
}

function part_text(count, letter) {
  return count ? sprintf("%.0f%s", count, letter) : ""
}

function parse_date(text,   year, month, day, days) {
  if (text !~ /^[0-9][0-9][0-9][0-9]-(0[1-9]|1[0-2])-[0-9][0-9]$/) return NULL
  year = digits_value(substr(text, 1, 4))
  month = digits_value(substr(text, 6, 2))
  day = digits_value(substr(text, 9))
  days = epoch_day(year, month, day)
  return year && civil_date(days) == year * 10000 + month * 100 + day ? days : NULL
}

# A time on a day, as a record of the clock's reading, its offset in seconds and its zone. Without an offset it may
# name only one of the zones, which have a space on each side.
function parse_clock(text, days, zones,   zone, offset) {
  zone = offset = NULL
  if (match(text, /@[A-Za-z][-A-Za-z0-9_\/+:]*$/)) zone = substr(text, RSTART + 1)
  else if (match(text, /\[[A-Za-z][-A-Za-z0-9_\/+:]*\]$/)) zone = substr(text, RSTART + 1, RLENGTH - 2)
  if (RSTART) text = substr(text, 1, RSTART - 1)
  if (text !~ /^([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?)?$/)
    return NULL
  if (match(text, /[-+]/)) offset = (index(text, "-") ? -1 : 1) * clock_seconds(substr(text, RSTART + 1)) + 0
  else if (index(text, "Z")) offset = 0
  else if (zone != NULL && !index(zones, " " zone " ")) return NULL
  Value[++Made, "wall"] = days * 86400000 + clock_seconds(text) * 1000 + fraction_ms(text)
  Value[Made, "offset"] = offset
  Value[Made, "zone"] = zone
  return Made
}

function clock_seconds(text,   seconds) {
  if (substr(text, 6, 1) == ":") seconds = digits_value(substr(text, 7, 2))
  return digits_value(substr(text, 1, 2)) * 3600 + digits_value(substr(text, 4, 2)) * 60 + seconds
}

function fraction_ms(text) {
  return match(text, /[.][0-9]+/) ? digits_value(substr(substr(text, RSTART + 1, RLENGTH - 1) "00", 1, 3)) : 0
}

# With a point, so that no awk takes a leading zero for octal.
function digits_value(digits) {
  return ("0." digits "e" length(digits)) + 0
}

function parse_zoned_time(text) {
  return parse_clock(text, 0, "")
}

function parse_zoned_instant(text, zones,   days) {
  days = parse_date(substr(text, 1, 10))
  return days == NULL || substr(text, 11, 1) != "T" ? NULL : parse_clock(substr(text, 12), days, zones)
}

function parse_duration(text,   ms) {
  if (text !~ /^-?P([0-9]+D)?(T([0-9]+H)?([0-9]+M)?([0-9]+([.][0-9]+)?S)?)?$/ || text ~ /[PT]$/) return NULL
  ms = fraction_ms(text)
  sub(/[.][0-9]+/, "", text)
  ms += ((parse_part(text, "D") * 24 + parse_part(text, "H")) * 60 + parse_part(text, "M")) * 60000
  ms += parse_part(text, "S") * 1000
  return ms > 3652425 * 86400000 ? NULL : text ~ /^-/ ? -ms : ms
}

function parse_months(text,   months) {
  if (text !~ /^-?P([0-9]+Y)?([0-9]+M)?$/ || text ~ /P$/) return NULL
  months = parse_part(text, "Y") * 12 + parse_part(text, "M")
  return months > 10000 * 12 ? NULL : text ~ /^-/ ? -months : months
}

# The number before a letter. One of more than 15 digits is too large for any duration.
function parse_part(text, letter) {
  if (!match(text = substr(text, 1, index(text, letter)), /[0-9]+[A-Z]$/)) return 0
  return RLENGTH > 16 ? 1e99 : digits_value(substr(text, RSTART, RLENGTH - 1))
}
