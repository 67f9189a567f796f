package support

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

// fixture is one of the cases that every target shares.
type fixture struct {
	ID, Decision, Entry      string
	Input, Arguments, Expect json.RawMessage
	Targets                  []string
	Refused                  bool
	Now                      float64
	Files                    map[string]fixtureFile
}

type fixtureFile struct {
	Text     string
	Modified int64
}

func loadFixtures(t *testing.T, path string) (cases []fixture) {
	file, err := os.Open(path)
	if parent, _ := filepath.Abs(".."); err != nil && filepath.Base(parent) != "go" {
		t.Skip("this package was copied out of the generated folder, which holds the fixtures")
	} else if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var next fixture
		if err := lines.Decode(&next); err != nil {
			t.Fatal(err)
		}
		// The others are the banner, and cases for other targets alone.
		ours := next.Targets == nil
		for _, target := range next.Targets {
			ours = ours || target == "go"
		}
		if ours && (next.Expect != nil || next.Refused) {
			cases = append(cases, next)
		}
	}
	if len(cases) == 0 {
		t.Fatal("the fixture file holds no cases")
	}
	return cases
}

func runDecisionFixture(_ *testing.T, each fixture) (json.RawMessage, error) {
	return Evaluate(each.Decision, each.Input)
}

func runPureFixture(t *testing.T, each fixture) (json.RawMessage, error) {
	if each.Entry == "" {
		return runDecisionFixture(t, each)
	}
	return Call(each.Entry, each.Arguments)
}

// runAnyFixture calls an entry point in a folder of its own.
func runAnyFixture(t *testing.T, each fixture) (json.RawMessage, error) {
	if each.Entry == "" {
		return runDecisionFixture(t, each)
	}
	folder := t.TempDir()
	for name, file := range each.Files {
		path, modified := filepath.Join(folder, name), time.Unix(file.Modified, 0)
		for _, err := range []error{
			os.MkdirAll(filepath.Dir(path), 0o700),
			os.WriteFile(path, []byte(file.Text), 0o600),
			os.Chtimes(path, modified, modified),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	got, err := Call(each.Entry, each.Arguments, WithFolder(folder), WithEpoch(each.Now))
	return []byte(strings.ReplaceAll(string(got), strings.Trim(quote(folder), `"`), "$FOLDER")), err
}

func decodeForComparison(t *testing.T, text []byte) (value any) {
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

func runFixtures(t *testing.T, path string, run func(*testing.T, fixture) (json.RawMessage, error)) {
	for _, each := range loadFixtures(t, path) {
		got, err := run(t, each)
		var refusal *InputError
		switch {
		case each.Refused:
			if !errors.As(err, &refusal) {
				t.Errorf("%s: got %s, want a refusal", each.ID, got)
			}
		case err != nil:
			t.Errorf("%s: %v", each.ID, err)
		case !reflect.DeepEqual(decodeForComparison(t, got), decodeForComparison(t, each.Expect)):
			t.Errorf("%s: got %s, want %s", each.ID, got, each.Expect)
		}
	}
}
