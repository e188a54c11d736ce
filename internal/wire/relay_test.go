package wire

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// relayed returns the far ends of a running relay, and its outcome.
func relayed(t *testing.T) (client, server Conn, outcome chan error) {
	client, toClient := Pipe()
	server, toServer := Pipe()
	outcome = make(chan error, 1)
	go func() { outcome <- Relay(t.Context(), toClient, toServer) }()
	return client, server, outcome
}

func TestAClientThatStopsReadingHoldsTheServerUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server, outcome := relayed(t)
		const total = 1000
		var sent atomic.Int32
		go func() {
			defer server.Close()
			for sent.Load() < total && server.Write(NewNotification("n", nil)) == nil {
				sent.Add(1)
			}
		}()
		time.Sleep(time.Hour)
		if n := sent.Load(); n > 2*queueLength+1 {
			t.Errorf("%d messages have piled up", n)
		}
		received := 0
		for _, err := client.Read(); err == nil; _, err = client.Read() {
			received++
		}
		if err := <-outcome; received != total || err != nil {
			t.Errorf("received %d, then %v", received, err)
		}
	})
}

func TestAnUnansweredRequestDoesNotOutliveTheClient(t *testing.T) {
	for isHost, want := range map[bool]time.Duration{true: drainTime, false: scriptTime} {
		synctest.Test(t, func(t *testing.T) {
			client, server, outcome := relayed(t)
			if isHost {
				_ = server.Write(parsed(`{"id":0,"result":{}}`))
				synctest.Wait()
			}
			_ = client.Write(parsed(`{"id":1,"method":"hang"}`))
			client.Close()
			start := time.Now()
			if err := <-outcome; err != nil || time.Since(start) != want {
				t.Errorf("ended after %v with %v", time.Since(start), err)
			}
		})
	}
}

func TestASlowClientGetsItsRepliesAfterItsInputHasEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const total = 100
		replies, out := io.Pipe()
		var requests strings.Builder
		for id := range total {
			fmt.Fprintf(&requests, `{"id":%d,"method":"m"}`+"\n", id)
		}
		near, far := Pipe()
		go answerAll(far)
		go func() {
			defer out.Close()
			_ = Relay(t.Context(), Stdio(io.NopCloser(strings.NewReader(requests.String())), out, io.Discard), near)
		}()
		received := 0
		for lines := bufio.NewScanner(replies); lines.Scan(); received++ {
			time.Sleep(time.Minute)
		}
		if received != total {
			t.Errorf("received %d", received)
		}
	})
}

func TestClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := Pipe()
		defer near.Close()
		client := NewClient(near, nil)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := client.Call(ctx, "slow", nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		request, _ := far.Read()
		if cancellation, _ := far.Read(); Key(cancellation.Cancels()) != Key(request.ID) {
			t.Errorf("%s was followed by %s", request.Raw, cancellation.Raw)
		}
		go func() {
			request, _ := far.Read()
			_ = far.Write(NewError(request.ID, CodeMethodNotFound, "no"))
		}()
		_, err := client.Call(t.Context(), "unknown", nil)
		if failure, ok := errors.AsType[*Error](err); !ok || failure.Code != CodeMethodNotFound {
			t.Errorf("got %v", err)
		}
	})
}

func TestClientKnowsItsIDInAnotherSpelling(t *testing.T) {
	near, far := Pipe()
	defer near.Close()
	client := NewClient(near, nil)
	for _, id := range []string{`"1"`, `2.0`} {
		await := client.Send(NewNotification("m", nil))
		_ = far.Write(parsed(`{"id":` + id + `,"result":{}}`))
		if _, err := await(t.Context()); err != nil {
			t.Error(err)
		}
	}
}
