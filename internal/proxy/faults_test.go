package proxy

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/strategies"
)

func TestAFailingStoreCostsOneWarningAndNoCall(t *testing.T) {
	made := func(t *testing.T, path string) {
		kept := store.New(path, store.DefaultLimits)
		must(t, kept.Check())
		must(t, kept.Close())
	}
	for name, damage := range map[string]func(t *testing.T, r *rig, path string){
		"a file in place of the folder": func(t *testing.T, _ *rig, path string) {
			must(t, os.WriteFile(filepath.Dir(path), nil, 0o600))
		},
		"read-only": func(t *testing.T, _ *rig, path string) {
			if runtime.GOOS == "windows" || os.Getuid() == 0 {
				t.Skip("permissions do not bind")
			}
			must(t, os.Mkdir(filepath.Dir(path), 0o500))
		},
		"deleted": func(t *testing.T, r *rig, path string) {
			if runtime.GOOS == "windows" {
				t.Skip("an open file cannot be deleted")
			}
			must(t, r.store.Check())
			must(t, os.RemoveAll(filepath.Dir(path)))
		},
		"locked": func(t *testing.T, _ *rig, path string) {
			made(t, path)
			db, err := sql.Open("sqlite", path)
			must(t, err)
			t.Cleanup(func() { db.Close() })
			_, err = db.Exec(`BEGIN EXCLUSIVE`)
			must(t, err)
		},
		"not a database": func(t *testing.T, _ *rig, path string) {
			made(t, path)
			must(t, os.WriteFile(path, []byte(prose(100)), 0o600))
		},
		"corrupt": func(t *testing.T, _ *rig, path string) {
			made(t, path)
			data, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, append(data[:4096], bytes.Repeat([]byte{0xA5}, len(data)-4096)...), 0o600))
		},
		"at its cap": func(_ *testing.T, r *rig, path string) {
			r.store = store.New(path, store.Limits{MaxBytes: 100})
			r.ledger.store = r.store
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "data", "tare.db")
			r := rigAt(t, "strategy: preview", path)
			damage(t, r, path)
			client, server := r.listed()
			for id := range 5 {
				client.Ask(id, "tools/call", `"name":"search"`)
				server.Reply(server.Expect(), "%s", large)
				client.Expect(`"result":{` + large + `}`)
			}
			if r.ledger.flush(); len(r.warnings) != 1 {
				t.Errorf("warnings: %v", r.warnings)
			}
		})
	}
}

func TestHandlesAndEntriesComeBackWithTheDataDirectory(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be deleted")
	}
	r := newRig(t, "strategy: preview")
	must(t, r.store.Check())
	must(t, os.RemoveAll(filepath.Dir(r.store.Path())))
	r.Shape(Caller{}, strategies.Call{}, strategies.TextResult("during the fault"))
	r.ledger.flush()
	other := rigAt(t, "", r.store.Path())
	must(t, other.store.Check())

	client, server := r.listed()
	client.Ask(1, "tools/call", `"name":"search"`)
	server.Reply(server.Expect(), "%s", large)
	_, err := other.store.Originals(store.Local).Get(string(handlePattern.Find(client.Expect().Raw)))
	must(t, err)
	if entries := r.entries(); len(entries) != 3 {
		t.Errorf("want both calls and the listing: %+v", entries)
	}
}
