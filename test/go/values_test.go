// The types that callers give and get.
package app

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand"
	"strings"
	"testing"
	"time"

	"example.com/app/cart"
	"example.com/app/everykind"
	"example.com/app/freeze"
	"example.com/app/loan"
	"example.com/app/shipping"
	"example.com/app/surface"
)

func TestMoneyIsExactAndPassesBetweenPackages(t *testing.T) {
	books := cart.Item{Sku: "BK-1", Category: "books", Price: cart.MustDecimal("12.99"), Quantity: 3}
	total, err := cart.Total(cart.TotalInput{Items: []cart.Item{books}})
	want(t, cart.NewDecimal(33_120, 3))(total, err)

	parcel := shipping.Item{Euros: shipping.Decimal(total), Kilos: shipping.NewDecimal(2, 0)}
	day := shipping.Date{Year: 2026, Month: time.December, Day: 30}
	quote, err := shipping.Quote(shipping.QuoteInput{Zone: shipping.ZoneHome, OrderedOn: day, Items: []shipping.Item{parcel}})
	want(t, "4.5 4.50 2027-01-01")(fmt.Sprint(quote.Euros, " ", quote.Euros.Fixed(2), " ", quote.ArrivesOn), err)

	books.Price = cart.MustDecimal("12.99000000000000000001")
	want(t, "items.0.price must be a multiple of 0.01 from 0 to 100000")(cart.Total(cart.TotalInput{Items: []cart.Item{books}}))
}

func TestNoDigitIsLost(t *testing.T) {
	want(t, loan.MustDecimal("0.005208333333333333333333333333333333"))(loan.MonthlyRate(loan.MonthlyRateInput{Score: 780, Months: 360}))
	income := loan.MustDecimal("100000000000000000000.01")
	want(t, loan.MustDecimal("23999999999999992960.0024"))(loan.IncomeTax(loan.IncomeTaxInput{Income: income}))
	want(t, "income must be a number of 0 or more")(loan.IncomeTax(loan.IncomeTaxInput{Income: loan.MustDecimal("1e400")}))
	for _, text := range []string{"", "-", ".", "1e", "e1", "--1", "1.2.3", "1,5", " 1", "1_0", "NaN", "0x1", "1e99999", strings.Repeat("1", 35)} {
		if d, err := cart.ParseDecimal(text); err == nil {
			t.Errorf("%q was read as %v", text, d)
		}
	}
	if _, err := cart.DecimalOfFloat(math.Inf(1)); err == nil {
		t.Error("infinity was read")
	}
}

func TestARangeHoldsToTheLastDigit(t *testing.T) {
	for _, end := range []string{"100000000000000000000", "-100000000000000000000"} {
		want(t, surface.MustDecimal(end))(surface.Funds(surface.FundsInput{Capital: surface.MustDecimal(end + ".005")}))
		if held, err := surface.Funds(surface.FundsInput{Capital: surface.MustDecimal(end + ".01")}); err == nil {
			t.Errorf("%v was taken", held)
		}
	}
}

func TestDecimalsAgreeWithBigRat(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	pieces := []string{"0", "0", "000", "1", "5", "9", "99999", "1234567", ".", "-", "e", "e-"}
	read := 0
	for round := 0; round < 20_000; round++ {
		text := ""
		for count := random.Intn(12); count > 0; count-- {
			text += pieces[random.Intn(len(pieces))]
		}
		d, err := cart.ParseDecimal(text)
		if err != nil {
			continue
		}
		read++
		exact, _ := new(big.Rat).SetString(text)
		var back cart.Decimal
		data, _ := json.Marshal(d)
		double, _ := exact.Float64()
		cents := new(big.Rat).Mul(exact, big.NewRat(100, 1))
		units, whole := d.InUnits(2)
		if json.Unmarshal(data, &back) != nil || back != d || d.Rat().Cmp(exact) != 0 || d.Float64() != double ||
			d.Cmp(cart.NewDecimal(5, 0)) != exact.Cmp(big.NewRat(5, 1)) || whole != (cents.IsInt() && cents.Num().IsInt64()) ||
			whole && (units != cents.Num().Int64() || cart.NewDecimal(units, 2) != d) {
			t.Fatalf("%q gives %#v", text, d)
		}
	}
	want(t, true)(read > 2000, nil)
}

func TestEnumsAreCheckedAndNamed(t *testing.T) {
	want(t, 5*24*time.Hour)(shipping.Transit(shipping.TransitInput{Zone: "europe"}))
	want(t, 24*time.Hour)(shipping.Transit(shipping.TransitInput{Zone: shipping.ZoneWorld, Express: true}))
	want(t, `zone must be one of "home", "europe", "world"`)(shipping.Transit(shipping.TransitInput{}))
	in := loan.VerdictInput{Amount: loan.NewDecimal(150_000, 0), Months: 120, Score: 700, Income: loan.NewDecimal(100_000, 0)}
	want(t, loan.VerdictApprove)(loan.Verdict(in))
}

func TestASumThatAlwaysHasARowIsNoPointer(t *testing.T) {
	want(t, shipping.Decimal{})(shipping.Surcharges(shipping.SurchargesInput{Zone: shipping.ZoneHome}))
}

func TestTimesKeepTheirOffsets(t *testing.T) {
	evening := time.Date(2027, 1, 10, 19, 30, 0, 0, time.FixedZone("", -8*3600))
	want(t, freeze.TeamAtWork)(freeze.Team(freeze.TeamInput{At: evening, TeamZone: freeze.TeamZoneAsiaKolkata}))
	local, err := freeze.Local(freeze.LocalInput{At: evening})
	want(t, "2027-01-10T22:30:00-05:00")(local.Format(time.RFC3339), err)
	local, err = freeze.Local(freeze.LocalInput{At: time.Date(2027, 7, 1, 9, 0, 0, 0, everykind.Unzoned)})
	want(t, "2027-07-01T09:00:00-04:00")(local.Format(time.RFC3339), err)
	want(t, "at is required")(freeze.Team(freeze.TeamInput{}))

	// A reading that is skipped, and one that occurs twice.
	for reading, instant := range map[string]string{"2027-03-28T02:30": "2027-03-28T01:30:00Z", "2027-10-31T02:30": "2027-10-31T00:30:00Z"} {
		var in freeze.TeamInput
		err := json.Unmarshal([]byte(`{"at": "`+reading+`@Europe/Berlin"}`), &in)
		want(t, instant)(in.At.UTC().Format(time.RFC3339), err)
	}
}

func TestWhatIsNoDateOrTimeIsRefused(t *testing.T) {
	for _, day := range []shipping.Date{{}, {Year: 2027, Month: 2, Day: 29}, {Year: 2027, Month: 13, Day: 1}, {Year: 10_000, Month: 1, Day: 1}} {
		want(t, "ordered_on must be a date such as 2026-08-06")(shipping.Quote(shipping.QuoteInput{Zone: "home", OrderedOn: day}))
	}
	in := everykind.CalendarInput{Day: everykind.Date{Year: 1, Month: 1, Day: 1}, At: time.Unix(0, 0)}
	want(t, "the result P719162D is too long for a time.Duration")(everykind.Calendar(everykind.CalendarInput{Day: in.Day, At: in.At}))
	in.Clock.Hour = 24
	want(t, "clock must be a time such as 14:23:05")(everykind.Calendar(in))
}

func TestNilListsAreEmptyInJSON(t *testing.T) {
	data, err := json.Marshal(shipping.SurchargesInput{Zone: shipping.ZoneHome})
	want(t, `{"items":[],"zone":"home"}`)(string(data), err)
}
