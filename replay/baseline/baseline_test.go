package baseline

import (
	"reflect"
	"strings"
	"testing"
)

const sample = `{"baseline":1,"needs":"auto","host":"auto","toll":500,"looking_for":false,
"strategies":{"default":{"net_saved_pct":50}},
"servers":{"fs":{"tool_list_tokens":2000,"tools":{
"read":{"calls":10,"tokens":100000,"strategies":{"default":{"net_saved_pct":60}}},
"stat":{"calls":1,"tokens":100,"strategies":{"default":{"net_saved_pct":20}}}}}}}`

func edited(t *testing.T, oldNew ...string) *Baseline {
	b, _, err := parse([]byte(strings.NewReplacer(oldNew...).Replace(sample)))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestCompare(t *testing.T) {
	for name, c := range map[string]struct {
		edit []string
		want []Change
	}{
		"the same":           {},
		"within tolerance":   {edit: []string{":50}", ":49}", ":2000", ":2020"}},
		"a few tokens":       {edit: []string{":20}", ":5}", ":100,", ":108,"}},
		"more calls":         {edit: []string{`10,"tokens":100000`, `20,"tokens":200000`}},
		"better":             {edit: []string{":60}", ":70}", ":2000", ":1000"}},
		"less saved":         {[]string{":50}", ":48.9}"}, []Change{{"default", "", "", Net, 50, 48.9}}},
		"less on one tool":   {[]string{":60}", ":55}"}, []Change{{"default", "fs", "read", Net, 60, 55}}},
		"a need lost":        {[]string{":20}", `:20,"lost":1}`}, []Change{{"default", "fs", "stat", Lost, 0, 1}}},
		"larger results":     {[]string{":100000", ":120000"}, []Change{{"", "fs", "read", ResultSize, 10000, 12000}}},
		"a longer tool list": {[]string{":2000", ":2100"}, []Change{{"", "fs", "", ListSize, 2000, 2100}}},
	} {
		got := Compare(edited(t), edited(t, c.edit...), 1)
		if !reflect.DeepEqual(got.Regressions, c.want) || got.Failed() != (c.want != nil) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	renamed := Compare(edited(t), edited(t, "stat", "info"), 1)
	if !renamed.Failed() || renamed.Missing[0] != "tool fs/stat" || renamed.Added[0] != "tool fs/info" {
		t.Errorf("a renamed tool: got %+v", renamed)
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for want, edit := range map[string][2]string{
		"format 2 is newer":  {`"baseline":1`, `"baseline":2,"new":1`},
		"not a baseline":     {`"baseline":1,`, ``},
		`unknown key "tol"`:  {`"toll"`, `"tol"`},
		`"toll" is missing`:  {`"toll":500,`, ``},
		"unknown host":       {`"host":"auto"`, `"host":"emacs"`},
		"invalid JSON":       {`"strategies":{`, `<<<<<<< ours`},
		"has the wrong type": {`:50}`, `:"50"}`},
		`"x" is null`:        {`"tools":{`, `"tools":{"x":null,`},
	} {
		if _, _, err := parse([]byte(strings.Replace(sample, edit[0], edit[1], 1))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		b, offset, err := parse(data)
		if offset < 0 || offset > int64(len(data)) {
			t.Errorf("offset %d is outside the file", offset)
		}
		if err == nil && Compare(b, b, 0).Failed() {
			t.Error("a baseline fails against itself")
		}
	})
}
