package strategies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

// A request holds the arguments of expand_content.
type request struct {
	handle, query, lines, grep, jq string
	page                           int
	raw                            bool
}

// parseRequest takes 2 and "2" alike, as models send both.
func parseRequest(arguments jsontext.Value) (request, error) {
	members, _ := jsontree.ParseObject(arguments)
	text := func(name string) string {
		value := members.Get(name)
		if kind := value.Kind(); kind == '"' || kind == 'n' {
			return jsontree.Unquote(value)
		}
		return string(value)
	}
	r := request{handle: strings.TrimSpace(text("handle")), query: text("query"), lines: text("lines"), grep: text("grep"), jq: text("jq")}
	if r.handle == "" {
		return r, errors.New(`handle is required: it stands in the last line of a shortened result`)
	}
	var err error
	if r.page, err = strconv.Atoi(cmp.Or(text("page"), "1")); err != nil || r.page < 0 {
		return r, fmt.Errorf("page is %s, and must be a whole number from 1", text("page"))
	}
	r.page = max(r.page, 1)
	if r.raw, err = strconv.ParseBool(cmp.Or(text("raw"), "false")); err != nil {
		return r, fmt.Errorf("raw is %s, and must be true or false", text("raw"))
	}
	return r, nil
}

func (s *saver) Expand(ctx context.Context, arguments jsontext.Value) (expanded Expanded) {
	defer func() {
		if fault := recover(); fault != nil {
			expanded.Result = ErrorResult(fmt.Sprintf("That failed (%v). The original is intact: ask for it with raw=true.", fault))
		}
	}()
	r, err := parseRequest(arguments)
	if err != nil {
		return Expanded{Result: ErrorResult(err.Error())}
	}
	original, err := s.env.Store.Get(r.handle)
	if err != nil {
		return Expanded{Result: ErrorResult(unopened(r.handle, err)), Handle: r.handle}
	}
	expanded = Expanded{Handle: r.handle, Server: original.Server, Tool: original.Tool}
	if expanded.Result, err = s.answer(ctx, r, original); err != nil {
		expanded.Result = ErrorResult(err.Error())
	}
	return expanded
}

// unopened says why a handle opens nothing. A dead one is final, and a tool
// that may change something must not be run again just to see its output.
func unopened(handle string, err error) string {
	gone, ok := errors.AsType[GoneError](err)
	if !ok {
		return fmt.Sprintf("The store of originals cannot be read: %v.", err)
	}
	message := fmt.Sprintf("Handle %s is unknown or has expired. This is final: do not retry it.", handle)
	if gone.ReadOnly {
		message += fmt.Sprintf(" %s is read-only, so you can call it again.", gone.Tool)
	}
	return message
}
