package strategies_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies"
)

func TestExpansionsAnswer(t *testing.T) {
	filler := repeat(400, "\n\n", func(i int) string {
		return fmt.Sprintf("## 第%d节\n\n这里是关于系统管理的普通说明。", i)
	})
	log := repeat(900, "\n", func(i int) string { return fmt.Sprintf("10:00:%02d INFO job %d finished on node-%d", i%60, i, i%7) })
	csv := "zip,price\n" + repeat(2000, "\n", func(i int) string { return fmt.Sprintf("0%d,%d", 1000+i, i) })
	for _, test := range []struct {
		text, arguments string
		want            []string
	}{
		{orders(400), `"query":"Which order went to Tromso?"`, []string{"{id,customer,city,total,placed}", "1077,customer 77,Tromsø,5000"}},
		{orders(400), `"query":"the biggest purchase"`, []string{"Tromsø,5000,2026-03-22 [highest total]"}},
		{orders(400), `"query":"what was placed on 9 May?"`, []string{"1120,customer 120"}},
		{filler + "\n\n## 其他\n\n请先修改密码再登录。", `"query":"密码"`, []string{"## 其他", "请先修改密码再登录。"}},
		{program(900), `"query":"step456"`, []string{"// step456 moves on by 456.\nfunc step456(x int) int {"}},
		{program(900), `"query":"zebra"`, []string{"No match"}},
		{log, `"lines":"2-3"`, []string{"[lines 2-3 of 900]\n10:00:01 INFO job 1 finished on node-1\n10:00:02 INFO job 2 "}},
		{log, `"grep":"node-3$"`, []string{"[129 of 900 lines match]\n4:10:00:03 INFO job 3 "}},
		{log, `"grep":"job 50 "`, []string{"[1 of 900 lines match]\n49-", "\n51:10:00:50 INFO job 50 ", "\n53-"}},
		{`{"exit":0,"stdout":` + string(jsontree.Quote(log)) + `}`, `"lines":900`, []string{"job 899"}},
		{"Ran:\n" + `{"stdout":` + string(jsontree.Quote(log)) + `}`, `"lines":2`, []string{"[lines 2-2 of 900]\n10:00:01 INFO job 1 "}},
		{`{"stderr":"disk full","stdout":` + string(jsontree.Quote(log)) + `}`, `"grep":"disk"`, []string{"[0 of 900 lines match]", `"stderr":"disk full"`}},
		{orders(400), `"jq":"map(select(.total > 1000)) | .[].city, length"`, []string{"\"Tromsø\"\n1"}},
		{csv, `"jq":"(map(.price) | add), .[0].zip"`, []string{"1999000\n\"01000\""}},
		{"\ufeff" + csv, `"jq":".[0].zip"`, []string{`"01000"`}},
		{strings.Repeat(`{"n":1,"s":"a"}`+"\n", 2000) + `{"n":` + "\n" + `{"n":2}`, `"jq":"length"`, []string{"2000\n[jq read only part of the JSON"}},
		{log, `"jq":"map(select(test(\"node-3\"))) | length"`, []string{"129"}},
	} {
		s := saver(t, "default")
		got := expand(s, s.ShapeResult(query, strategies.TextResult(test.text)).Handle, test.arguments)
		if wantAll(t, got.Text(), test.want...); got.IsError || count(got.Text()) > 2500 {
			t.Errorf("%s: %d tokens, error = %t", test.arguments, count(got.Text()), got.IsError)
		}
	}
}

func TestBadExpansionsAreRefusedByCause(t *testing.T) {
	s := saver(t, "default")
	handle := s.ShapeResult(query, strategies.TextResult(orders(400))).Handle
	for arguments, want := range map[string]string{
		`"page":99`:                  "there is no page 99: the last is 1",
		`"page":"two"`:               "page is two",
		`"lines":"9-3"`:              "must be a range",
		`"lines":"5000"`:             "the last is 402",
		`"grep":"("`:                 "missing closing )",
		`"grep":"(.{900}){1}.{900}"`: "too costly",
		`"jq":".["`:                  "jq: ",
		`"jq":"repeat(1)"`:           "over 1 MB",
		`"jq":"reduce range(60) as $i (1; [., .])"`: "over 1 MB",
	} {
		if got := expand(s, handle, arguments); !got.IsError || !strings.Contains(got.Text(), want) {
			t.Errorf("%s: got %.200q, want %q", arguments, got.Text(), want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	wantAll(t, s.Expand(ctx, []byte(`{"handle":"`+handle+`","jq":"until(false; .)"}`)).Result.Text(), "ran out of time")
}

func TestGrepStopsWithinALongLine(t *testing.T) {
	s := saver(t, "default")
	handle := s.ShapeResult(query, strategies.TextResult(strings.Repeat("error ", 100_000))).Handle
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	wantAll(t, s.Expand(ctx, []byte(`{"handle":"`+handle+`","grep":"error.*timeout|error"}`)).Result.Text(), "ran out of time")
}

type forgetfulStore struct {
	strategies.Store
	gone strategies.GoneError
}

func (s forgetfulStore) Get(string) (strategies.Original, error) {
	return strategies.Original{}, s.gone
}

func TestADeadHandleSuggestsCallingAgainOnlyIfThatIsSafe(t *testing.T) {
	for _, readOnly := range []bool{true, false} {
		s, _ := strategies.New(strategies.Policy{}, strategies.Env{Store: forgetfulStore{gone: strategies.GoneError{Tool: "t", ReadOnly: readOnly}}})
		got := expand(s, "h_0000000000")
		if wantAll(t, got.Text(), "final"); !got.IsError || strings.Contains(got.Text(), "again") != readOnly {
			t.Errorf("read-only = %t: %s", readOnly, got.Text())
		}
	}
}

func TestAFullReadHoldsEveryRowUnderItsHeader(t *testing.T) {
	s := saver(t, "default")
	pages := allPages(t, s, s.ShapeResult(query, strategies.TextResult(orders(3000))).Handle)
	rows := 0
	for _, page := range pages {
		wantAll(t, page, "[3000]{id,customer,city,total,placed}:")
		rows += strings.Count(page, ",customer ")
	}
	if len(pages) < 2 || rows != 3000 {
		t.Errorf("%d rows in %d pages", rows, len(pages))
	}
}

func TestAViewShowsWhatStandsOut(t *testing.T) {
	wantAll(t, shapeText(t, "default", query, orders(400)), "400 rows", "total 10 to 5000", "Tromsø")
	run := repeat(900, "\n", func(i int) string {
		if i == 450 {
			return "--- FAIL: TestRefund (0.01s)\n    refund_test.go:12: got 3, want 4"
		}
		return fmt.Sprintf("--- PASS: TestCase%d (0.00s)", i)
	}) + "\nFAIL\texample.com/shop\t1.2s"
	for _, name := range []string{"compact", "default"} {
		wantAll(t, shapeText(t, name, call("run", `{"command":"go test -v ./..."}`), run), "--- FAIL: TestRefund", "got 3, want 4", "FAIL\texample.com/shop")
	}
}

func TestAViewDrawsNoFalseFigure(t *testing.T) {
	stray := "id,name,size\n" + repeat(900, "\n", func(i int) string {
		if i == 100 {
			return `100,"open quote,5`
		}
		return fmt.Sprintf("%d,item %d,5", i, i)
	})
	hours := "id,at\n" + repeat(900, "\n", func(i int) string { return fmt.Sprintf("%d,2026-01-02 %d:30", i, i%24) })
	for text, claim := range map[string]string{stray: "100 rows", hours: "at 2026"} {
		if got := shapeText(t, "default", query, text); strings.Contains(got, claim) || !strings.Contains(got, "Left out") {
			t.Errorf("want a view without %q, got:\n%.600s", claim, got)
		}
	}
}
