package main

import (
	"bytes"
	"fmt"
	"log/slog"
	"time"
)

// The logs tell of one morning: a report locks a view, and unlocks fail until it is cancelled.
const (
	outageStart = 2 * time.Minute
	outageEnd   = 4*time.Minute + 30*time.Second
)

func inOutage(at time.Time) bool { return at.Sub(today) > outageStart && at.Sub(today) < outageEnd }

// timeline calls event for each line of a log, at uneven times.
func (d dice) timeline(lines int, span time.Duration, event func(line int, at time.Time)) {
	at := today
	for line := range lines {
		at = at.Add(time.Duration(d.ExpFloat64() * float64(span) / float64(lines))).Truncate(time.Millisecond)
		event(line, at)
	}
}

const panicTrace = `goroutine 8812 [running]:
wheelhouse.example/rides/hold.(*Keeper).release(0xc0004a2000, 0x0)
	/src/hold/keeper.go:141 +0x2c
wheelhouse.example/rides/hold.(*Keeper).expire(0xc0004a2000, {0x10c4e80, 0xc000b161e0})
	/src/hold/keeper.go:97 +0x1b4
created by wheelhouse.example/rides/hold.Start in goroutine 1
	/src/hold/keeper.go:52 +0x11a`

func (c *company) serviceLog() []byte {
	var out bytes.Buffer
	var now time.Time
	log := slog.New(slog.NewJSONHandler(&out, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Time(a.Key, now)
		}
		return a
	}}))
	rare := map[int]func(){
		0: func() {
			log.Info("configuration reloaded", "release", "2026.42.3", "pool_size", 40, "unlock_timeout", "8s")
		},
		37: func() { log.Info("scheduled job started", "job", "council-weekly-usage", "db_user", "reporting") },
		64: func() {
			log.Warn("slow query", "waiting_for", "AccessShareLock on rider_weeks", "blocked_by_pid", 48213)
		},
		103: func() { log.Error("recovered from panic", "panic", "nil pointer dereference", "stack", panicTrace) },
		131: func() { log.Info("query cancelled by operator", "pid", 48213, "operator", "dmoyo") },
		158: func() { log.Info("circuit closed", "dependency", "postgres", "open_for", "2m11s") },
		187: func() { log.Info("card processor certificate pinned", "valid_until", "2026-12-04") },
	}
	d := diceFor("service log")
	d.timeline(210, 7*time.Minute, func(line int, at time.Time) {
		now = at
		r := c.rides[d.IntN(len(c.rides))]
		log := log.With("trace", d.hex(16), "rider", r.Rider)
		switch event := d.oneOf("start|end|hold|refuse"); {
		case rare[line] != nil:
			rare[line]()
		case event == "end":
			log.Info("ride ended", "ride", r.ID, "bike", r.Bike.Number, "station", r.To.ID, "seconds", r.Seconds, "pence", r.Pence)
		case line > 64 && line < 131:
			log.Error("unlock failed", "bike", r.Bike.Number, "station", r.From.ID, "waiters", line-60+d.IntN(9),
				"err", d.oneOf("acquire connection: context deadline exceeded|check suspension: canceling statement due to user request|circuit open"))
		case event == "start":
			log.Info("ride started", "ride", r.ID, "bike", r.Bike.Number, "station", r.From.ID, "pass", r.Pass, "took_ms", 140+d.popular(600))
		case event == "hold":
			log.Info("hold placed", "station", r.From.ID, "kind", r.Bike.Kind)
		default:
			log.Warn("unlock refused", "bike", r.Bike.Number, "reason", d.oneOf("deposit declined|battery too low|awaiting mechanic|too far from dock|unpaid balance"))
		}
	})
	return out.Bytes()
}

func (c *company) accessLog() []byte {
	const agents = "Wheelhouse/6.4.1 (iPhone; iOS 19.0)|Wheelhouse/6.4.0 (Android 16; Pixel 9)|Wheelhouse/6.3.2 (Android 14; SM-A546B)|TransitPal-sync/2.8|" +
		"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/19.0 Safari/605.1.15|python-requests/2.32.3"
	var out bytes.Buffer
	d := diceFor("access log")
	d.timeline(1500, 7*time.Minute, func(line int, at time.Time) {
		r := c.rides[d.IntN(len(c.rides))]
		request := d.oneOf(fmt.Sprintf("GET /v3/stations?near=%v,%v|GET /gbfs/station_status.json|POST /v3/rides|GET /v3/rides/%s|GET /v3/stations/%s/forecast|POST /v3/holds",
			r.From.Lat, r.From.Lon, r.ID, r.To.ID))
		status, size, seconds, agent := d.oneOf("200|200|200|200|200|304|401"), 180+d.popular(9000), 0.004+d.ExpFloat64()/20, d.oneOf(agents)
		switch {
		case line%311 == 150:
			request, status, agent = "GET /v2/trips?page="+fmt.Sprint(line/311+1), "200", "HarbourHotelConcierge/1.1"
		case request[0] == 'P' && inOutage(at):
			status, size, seconds = d.oneOf("504|503"), 94, 8+d.Float64()/50
		case request[0] == 'P':
			status = d.oneOf("202|202|202|409|423")
		}
		fmt.Fprintf(&out, "%s.%d - - [%s] \"%s HTTP/2.0\" %s %d \"-\" %q %.3f\n", d.oneOf("198.51.100|203.0.113|192.0.2"), 1+d.IntN(254),
			at.Format("02/Jan/2006:15:04:05 -0700"), request, status, size, agent, seconds)
	})
	return out.Bytes()
}

func (c *company) stationLog() []byte {
	rare := map[int]string{
		41:  "WARN  st_047 supply at 11.3 V, controller says it will drop the modem",
		88:  "INFO  st_023 firmware 4.6.1 staged, reboot planned for 02:40",
		142: "ERROR st_052 tls: handshake failed: certificate expired on 2026-10-17",
		196: "INFO  st_009 door of the kiosk opened with key 12 (Thandi)",
		233: "WARN  st_031 clock is 94 s ahead, stepping",
		270: "INFO  st_047 back after 212 s on carrier meridian, replaying 17 events",
	}
	var out bytes.Buffer
	d := diceFor("station log")
	d.timeline(300, 7*time.Minute, func(line int, at time.Time) {
		s, b := c.stations[d.IntN(len(c.stations))], c.bikes[d.IntN(len(c.bikes))]
		dock := 1 + d.IntN(s.Docks)
		text := []string{
			fmt.Sprintf("DEBUG %s heartbeat rssi=-%d dBm supply=%.1f V uptime=%dh", s.ID, 60+d.IntN(45), 11.9+d.Float64()*1.6, d.IntN(3000)),
			fmt.Sprintf("INFO  %s dock %d locked bike %s seq=%d", s.ID, dock, b.Number, d.IntN(65536)),
			fmt.Sprintf("INFO  %s dock %d released bike %s by %s", s.ID, dock, b.Number, d.oneOf("app|fob|kiosk code")),
			fmt.Sprintf("WARN  %s dock %d latch did not engage, attempt %d", s.ID, dock, 1+d.popular(3)),
		}[d.popular(4)]
		if rare[line] != "" {
			text = rare[line]
		}
		fmt.Fprintln(&out, at.Format("2006-01-02 15:04:05.000"), text)
	})
	return out.Bytes()
}
