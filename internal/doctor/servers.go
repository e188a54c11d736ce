package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"github.com/tare/tare/internal/hosts"
	"github.com/tare/tare/internal/proxy"
	"github.com/tare/tare/recorder/redact"
)

const (
	maxAtOnce  = 8    // servers starting together; npx is heavy
	stderrTail = 1000 // bytes of a failed server's last words
)

// A visit is the check of one server.
type visit struct {
	hosts.Server
	host    string
	subject string
	install string // the command that installs tare in its config
	finding Finding
	tools   []string
}

// checkServers also returns the names of Claude Code's tools.
func checkServers(ctx context.Context, checked []hosts.Host, o Options) (findings []Finding, tools []string) {
	var visits []*visit
	for _, host := range checked {
		seen := map[string]bool{} // in the home folder, the project's config can be the user's
		for _, scope := range host.Scopes() {
			servers, err := host.Servers(scope, o.Program)
			if err != nil {
				findings = append(findings, Finding{Fail, host.Name, err.Error(), "mend the file at that place"})
			}
			if len(servers) == 0 || seen[servers[0].File] {
				continue
			}
			seen[servers[0].File] = true
			if !o.Project && !host.Trusted(scope) {
				findings = append(findings, Finding{Note, host.Name, "the servers of " + servers[0].File + " were not started",
					"if you trust this project's commands, run 'tare doctor --project'"})
				continue
			}
			for _, server := range servers {
				visits = append(visits, &visit{Server: server, host: host.Name, subject: host.Name + "/" + server.Name, install: installCommand(host.Name, scope)})
			}
		}
	}
	if len(visits)+len(findings) == 0 {
		return []Finding{{Note, "servers", "no host's config has an MCP server", "add one to your host, then run 'tare install HOST'"}}, nil
	}
	var group errgroup.Group
	group.SetLimit(maxAtOnce)
	for _, v := range visits {
		group.Go(func() error {
			v.finding = v.check(ctx, o)
			return nil
		})
	}
	_ = group.Wait() // each visit holds its own outcome
	for _, v := range visits {
		if findings = append(findings, v.finding); v.host == hosts.ClaudeCode {
			tools = append(tools, v.tools...)
		}
	}
	return findings, tools
}

func installCommand(host string, scope hosts.Scope) string {
	if scope == hosts.Project {
		return "tare install " + host + " --project"
	}
	return "tare install " + host
}

func (v *visit) check(ctx context.Context, o Options) Finding {
	if v.Skipped != "" {
		return Finding{Status: Note, Subject: v.subject, Detail: "not started: " + v.Skipped}
	}
	if _, err := exec.LookPath(v.Command[0]); err != nil {
		return Finding{Fail, v.subject, "there is no tare at " + v.Command[0], fmt.Sprintf("run '%s' again", v.install)}
	}
	ctx, cancel := context.WithTimeout(ctx, o.Timeout)
	defer cancel()
	var stderr tail
	if err := v.listTools(ctx, o.Version, &stderr); err != nil {
		detail, fix := err.Error(), fmt.Sprintf("mend the command, URL or variables of %q in %s", v.Name, v.File)
		if errors.Is(err, mcp.ErrConnectionClosed) {
			detail = "it ended without an answer"
		}
		switch {
		case v.lostPolicy() != "":
			return Finding{Fail, v.subject, "its policy is gone: " + v.lostPolicy(), fmt.Sprintf("put it back, or run '%s --policy default'", v.install)}
		case v.Unset != nil:
			fix = "set " + strings.Join(v.Unset, ", ") + " where the host is started"
		case errors.Is(ctx.Err(), context.DeadlineExceeded):
			detail, fix = fmt.Sprintf("no answer in %v", o.Timeout), "raise --timeout if it is only slow to start; else "+fix
		}
		return Finding{Fail, v.subject, v.redacted(strings.TrimSpace(detail + "\n" + string(stderr))), fix}
	}
	f := Finding{Status: OK, Subject: v.subject, Detail: fmt.Sprintf("%d tools", len(v.tools))}
	switch ownHome := os.Getenv("TARE_HOME"); {
	case !v.Installed:
		f.Status, f.Detail, f.Fix = Note, f.Detail+", but the host starts it without tare", fmt.Sprintf("run '%s'", v.install)
	case v.Unset != nil:
		f.Status, f.Detail = Note, f.Detail+", but no value for "+strings.Join(v.Unset, ", ")
		f.Fix = "set them where the host is started"
	case ownHome != "" && !slices.Contains(v.Env, "TARE_HOME="+ownHome):
		f.Status, f.Detail = Note, f.Detail+", but it does not get your TARE_HOME, so 'tare stats' misses its calls"
		f.Fix = "set TARE_HOME in its env in " + v.File
	}
	return f
}

// lostPolicy returns the policy file that install gave the server, if it is no longer there.
func (v *visit) lostPolicy() string {
	path := ""
	if at := slices.Index(v.Command, "--policy"); at >= 0 && at+1 < len(v.Command) {
		path = v.Command[at+1]
	}
	if _, err := os.Stat(path); filepath.IsAbs(path) && errors.Is(err, fs.ErrNotExist) {
		return path
	}
	return ""
}

func (v *visit) listTools(ctx context.Context, version string, stderr *tail) error {
	args := v.Command[1:]
	if slices.Index(args, "record") == 0 {
		// A check is no session to keep among the user's cassettes.
		dir, err := os.MkdirTemp("", "tare-doctor")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		args = slices.Concat([]string{"record", "-o", filepath.Join(dir, "check.jsonl")}, args[1:])
	}
	cmd := exec.Command(v.Command[0], args...) //nolint:noctx // the transport ends it gently, so that tare ends its server
	cmd.Env, cmd.Dir, cmd.Stderr, cmd.WaitDelay = v.Env, v.Dir, stderr, time.Second
	client := mcp.NewClient(&mcp.Implementation{Name: proxy.DoctorClient, Version: version}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: cmd, TerminateDuration: time.Second}, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	if capabilities := session.InitializeResult().Capabilities; capabilities == nil || capabilities.Tools == nil {
		return nil
	}
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		v.tools = append(v.tools, tool.Name)
	}
	return nil
}

// redacted hides credentials, and whatever the server's config gave it as a variable.
func (v *visit) redacted(text string) string {
	redactor, own := redact.New(v.Env), os.Environ()
	for _, pair := range v.Env {
		if _, value, _ := strings.Cut(pair, "="); !slices.Contains(own, pair) {
			redactor = redactor.With(value)
		}
	}
	return strings.ToValidUTF8(redactor.Text(text), "\uFFFD")
}

// A tail keeps the last whole lines written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	if *t = append(*t, p...); len(*t) > stderrTail {
		_, lines, _ := strings.Cut(string((*t)[len(*t)-stderrTail:]), "\n")
		*t = tail(lines)
	}
	return len(p), nil
}
