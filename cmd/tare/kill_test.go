//go:build unix

package main

import (
	"bufio"
	"database/sql"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/recorder"
)

// killRounds is raised by the build tag peers.
var killRounds = 6

func init() {
	programs["stubborn"] = stubbornMain
	programs["caller"] = callerMain
}

// stubbornMain is a server with a child, neither of which heeds the end of input or SIGTERM.
func stubbornMain() {
	signal.Ignore(syscall.SIGTERM)
	child := exec.Command("sleep", "600")
	child.Stderr = os.Stderr
	if child.Start() == nil {
		fmt.Fprintln(os.Stderr, "server pid", os.Getpid())
		sdkServerMain()
		time.Sleep(10 * time.Minute)
	}
}

// callerMain is a client that keeps four calls in flight over its stdin and
// stdout, and copies each line that it gets to stderr.
func callerMain() {
	fmt.Println(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"caller","version":"1"}}}`)
	replies := bufio.NewScanner(os.Stdin)
	replies.Buffer(nil, wire.MaxMessage)
	for id, received := 1, 0; replies.Scan(); received++ {
		fmt.Fprintf(os.Stderr, "%s\n", replies.Bytes())
		for ; id <= received+4; id++ {
			fmt.Printf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"echo","arguments":{"text":"call %[1]d of %d. ","repeat":400}}}`+"\n", id, os.Getpid())
		}
	}
}

// TestSIGKILL kills tare, the server or the client in the midst of calls.
func TestSIGKILL(t *testing.T) {
	s := newSandbox(t)
	random := rand.New(rand.NewPCG(8, 200))
	rounds := make([]*killRound, killRounds)
	for i := range rounds {
		rounds[i] = &killRound{victim: []string{"tare", "server", "client"}[i%3], tape: fmt.Sprint(i, ".jsonl"), isWarm: i%4 > 0}
		rounds[i].run(s, time.Duration(random.Int64N(int64(60*time.Millisecond))))
	}
	// Every process of a round holds its stderr, so its end means that none is left.
	for _, round := range rounds {
		s.eventually("no process is left after killing the "+round.victim, round.isOver)
	}

	store, err := sql.Open("sqlite", filepath.Join(s.dir, "tare.db"))
	s.check(err)
	defer store.Close()
	var integrity string
	if err := store.QueryRow("PRAGMA integrity_check").Scan(&integrity); err != nil || integrity != "ok" {
		t.Errorf("the store's integrity: %s, %v", integrity, err)
	}
	opener, answered := s.connect(s.over("stdio", "proxy", "--policy", "preview", "--", "sdkserver"), "", nil), 0
	for _, round := range rounds {
		answered += round.verify(s, opener)
	}
	if t.Logf("%d kills, %d answered calls", len(rounds), answered); answered == 0 {
		t.Error("no call was answered")
	}
}

type killRound struct {
	victim, tape string
	isWarm       bool // the moment is counted from the first answer, not from the start
	received     *transcript
	over         chan struct{}
}

func (k *killRound) isOver() bool {
	select {
	case <-k.over:
		return true
	default:
		return false
	}
}

func (k *killRound) run(s *sandbox, delay time.Duration) {
	tare, stderr := s.command("tare", "proxy", "--policy", "preview", "--record", k.tape, "--", "stubborn")
	client, received := s.command("caller")
	var ends [4]*os.File
	var err error
	for i := 0; i < len(ends); i += 2 {
		ends[i], ends[i+1], err = os.Pipe()
		s.check(err)
	}
	tare.Stdin, client.Stdout, client.Stdin, tare.Stdout = ends[0], ends[1], ends[2], ends[3]
	s.check(tare.Start())
	s.check(client.Start())
	for _, end := range ends {
		end.Close()
	}
	k.received, k.over = received, make(chan struct{})
	go func() {
		_, _ = tare.Wait(), client.Wait()
		close(k.over)
	}()

	serverPID := regexp.MustCompile(`server pid (\d+)\n`)
	s.eventually("the server runs", func() bool { return serverPID.MatchString(stderr.String()) })
	server, _ := strconv.Atoi(serverPID.FindStringSubmatch(stderr.String())[1])
	if k.isWarm {
		s.eventually("a call is answered", func() bool { return strings.Contains(received.String(), "handle") })
	}
	time.Sleep(delay)
	s.check(syscall.Kill(map[string]int{"tare": tare.Process.Pid, "server": server, "client": client.Process.Pid}[k.victim], syscall.SIGKILL))
}

// verify checks each call whose answer reached the client, and counts them.
func (k *killRound) verify(s *sandbox, opener *mcp.ClientSession) (answered int) {
	originals := map[string]bool{}
	for line := range strings.Lines(k.received.String()) {
		m, err := wire.Parse([]byte(line))
		if err != nil || m.Result == nil || string(m.ID) == "0" {
			continue
		}
		if answered++; answered == 1 {
			session, err := recorder.ReadSession(filepath.Join(s.dir, k.tape))
			s.check(err)
			for _, call := range session.Calls {
				originals[call.ID] = true
			}
		}
		if !originals[string(m.ID)] {
			s.Errorf("killing the %s: %s lacks call %s", k.victim, k.tape, m.ID)
		}
		handle := regexp.MustCompile(`h_[0-9a-f]+`).FindString(line)
		if got := s.call(opener, "expand_content", map[string]any{"handle": handle}); strings.Count(got, fmt.Sprintf("call %s of", m.ID)) != 400 {
			s.Errorf("killing the %s: handle %q of call %s gives %.200q", k.victim, handle, m.ID, got)
		}
	}
	return answered
}

func TestClosingStdinEndsTheProcessTree(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	tare, _ := s.command("tare", "record", "--", "stubborn")
	tare.Stdout = io.Discard
	// Run returns only when all that hold tare's stderr have ended.
	s.check(tare.Run())
}
