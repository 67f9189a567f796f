// The generated packages as a Go program uses them, copied into a module of its own.
package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"example.com/app/everykind"
	"example.com/app/spendcap"
)

// want compares a call's result, or else its error's message.
func want(t *testing.T, wanted any) func(any, error) {
	return func(got any, err error) {
		t.Helper()
		if err != nil {
			got = err.Error()
		}
		if !reflect.DeepEqual(got, wanted) {
			t.Errorf("got %#v, want %#v", got, wanted)
		}
	}
}

var ten = spendcap.Caps{N7d: spendcap.Ptr[int64](10)}

func TestInversionACapOf10StopsAt90UsedAndNotAt88Or10(t *testing.T) {
	for used, windows := range map[float64]string{88: "[]", 90: "[7d]", 10: "[]"} {
		capped, err := spendcap.CappedWindows(spendcap.Reading{SecondaryUsedPct: spendcap.Ptr(used)}, ten)
		want(t, windows)(fmt.Sprint(capped), err)
	}
}

func TestTypedInputsAreChecked(t *testing.T) {
	for _, used := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), -1, 1e300} {
		_, err := spendcap.DescribeCaps(spendcap.Reading{PrimaryUsedPct: spendcap.Ptr(used)}, ten)
		var refusal *spendcap.InputError
		if !errors.As(err, &refusal) || !reflect.DeepEqual(refusal.Path, []string{"snapshot", "primary_used_pct"}) {
			t.Errorf("%v: got %v", used, err)
		}
	}
	want(t, "numbers.1 must be an integer from -9 to 9")(everykind.PassThrough(everykind.Odd{}, []int64{1, 10, 11}, nil, nil))
	want(t, "numbers must be a list of at most 4 items")(everykind.PassThrough(everykind.Odd{}, make([]int64, 5), nil, nil))
}

func TestNilTakesTheDefaultAndResultsAreCopies(t *testing.T) {
	first, _ := everykind.Echo(everykind.EchoInput{})
	first.Items[0] = "changed"
	second, err := everykind.Echo(everykind.EchoInput{})
	want(t, []any{[]string{"x"}, int64(4)})([]any{second.Items, *second.Self}, err)
}

func TestMarshalledInputsCanBeEvaluated(t *testing.T) {
	in := spendcap.BreachedInput{UsedPct: spendcap.Ptr(92.0), CapPct: spendcap.Ptr[int64](10)}
	text, _ := json.Marshal(in)
	want(t, json.RawMessage("true"))(spendcap.Evaluate("breached", text))
}

func TestBadCallsAreErrors(t *testing.T) {
	want(t, "no decision is named nope")(spendcap.Evaluate("nope", []byte("{}")))
	for _, text := range []string{"", "{", `{"used_pct":NaN}`, "{}{}", "{\"x\":\"\xff\"}"} {
		want(t, "is not valid JSON")(spendcap.Evaluate("breached", []byte(text)))
	}
	want(t, "caps is required")(spendcap.Call("describe_caps", []byte("[{}]")))
	for _, text := range []string{"", "{}", "[{},{},{}]"} {
		want(t, "the arguments must be a JSON array of 2 values")(spendcap.Call("describe_caps", []byte(text)))
	}
}

func TestOptionsWinOverVariablesAndThoseOverDefaults(t *testing.T) {
	home, now := t.TempDir(), time.Now()
	folder := filepath.Join(home, ".systray-ai")
	os.Mkdir(folder, 0o700)
	os.WriteFile(folder+"/routing_rules.json", []byte(`{"account_caps": {"a": {"7d": 10}}}`), 0o600)
	os.WriteFile(folder+"/health_cache.json", []byte(`{"a": {"secondary_used_pct": 90}}`), 0o600)
	status := func(options ...spendcap.Option) (string, error) {
		report, err := spendcap.SpendCapStatus("a", options...)
		return string(report.Status), err
	}
	for _, variable := range []string{"HOME", "SPEND_CAP_DIR", "SPEND_CAP_NOW"} {
		t.Setenv(variable, "")
	}
	want(t, "$HOME is not defined; set it or SPEND_CAP_DIR, or pass WithFolder")(status())
	t.Setenv("HOME", home)
	want(t, "capped")(status())
	t.Setenv("SPEND_CAP_NOW", fmt.Sprint(now.Unix()+2000))
	want(t, "stale")(status())
	t.Setenv("SPEND_CAP_DIR", home)
	want(t, "no-caps")(status())
	t.Setenv("SPEND_CAP_NOW", "soon")
	want(t, "SPEND_CAP_NOW must be a number from 0 to 253402300799.999")(status())
	want(t, "capped")(status(spendcap.WithFolder(folder), spendcap.WithTime(now)))
}
