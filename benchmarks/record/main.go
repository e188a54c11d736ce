// Command record makes the bundled corpus again. Run it from the repository's root:
//
//	go run ./benchmarks/record [SESSION...]
//
// It needs a Unix system with Node 22.5 or later, git, curl and Chromium.
//
//  1. It builds tare, and installs the servers of package.json.
//  2. It lays out a made-up bike hire company in /tmp/demo, and serves its site on loopback.
//  3. It plays each script of testdata/sessions against the servers, through `tare record`.
//  4. It writes each session's cassette and needs to benchmarks/corpus.
package main

import (
	"context"
	"embed"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"time"
)

// The places are fixed, because results name them.
const (
	demo    = "/tmp/demo"
	address = "127.0.0.1:8470"
	corpus  = "benchmarks/corpus"
)

//go:embed package.json testdata
var content embed.FS

func main() {
	modules := flag.String("modules", "", "a node_modules `folder` that has the servers already")
	flag.Parse()
	if err := record(*modules, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func record(modules string, only []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	// Mkdir fails if the folder is there, so nobody else's files are removed.
	if err := os.Mkdir(demo, 0o700); err != nil {
		return err
	}
	defer os.RemoveAll(demo)

	s, err := newStudio(ctx, modules)
	if err != nil {
		return err
	}
	company := newCompany()
	if err := company.layOut(ctx); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return err
	}
	site := &http.Server{Handler: company.site(), ReadHeaderTimeout: time.Minute}
	defer site.Close()
	go func() { _ = site.Serve(listener) }() // it ends with Close

	scripts, err := readScripts()
	if err != nil {
		return err
	}
	for _, script := range scripts {
		if len(only) > 0 && !slices.Contains(only, script.name) {
			continue
		}
		log.Println(script.name)
		if err := s.record(ctx, script); err != nil {
			return fmt.Errorf("%s: %w", script.name, err)
		}
	}
	return nil
}

// embedded returns a file that is known to be in content.
func embedded(name string) []byte {
	data, err := content.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return data
}

// put writes a file under the demo folder.
func put(name string, data []byte) error {
	path := filepath.Join(demo, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

func run(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd, err)
	}
	return string(out), nil
}
