package main

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver
)

const database = demo + "/tools/wheelhouse.db"

// today is a Monday morning, the company's present.
var today = time.Date(2026, time.October, 19, 7, 0, 0, 0, time.UTC)

// A company is Wheelhouse, a made-up bike hire scheme. Its data is the same on every run.
type company struct {
	stations []station
	bikes    []bike
	repairs  []repair
	rides    []ride
}

type station struct {
	ID, Name, District, Power string
	Lat, Lon                  float64
	Docks, Classic, Electric  int
	Reported                  time.Time
	Closed                    bool
}

type bike struct {
	Number, Kind string
	Kilometres   int
	Station      *station
}

type repair struct {
	ID                   int
	Bike                 *bike
	Opened               time.Time
	Part, Note, Mechanic string
	Minutes, Pence       int
}

type ride struct {
	ID, Rider, Pass string
	Bike            *bike
	From, To        *station
	Started         time.Time
	Seconds, Pence  int
}

// dice are seeded by topic, so that a change to one kind of data leaves the rest alone.
type dice struct{ *rand.Rand }

func diceFor(topic string) dice {
	var seed [32]byte
	copy(seed[:], topic)
	return dice{rand.New(rand.NewChaCha8(seed))}
}

// popular returns an index that is more often low than high.
func (d dice) popular(n int) int { return int(float64(n) * math.Pow(d.Float64(), 1.7)) }

// oneOf picks among choices separated by |, favouring the first.
func (d dice) oneOf(choices string) string {
	list := strings.Split(choices, "|")
	return list[d.popular(len(list))]
}

func (d dice) hex(digits int) string { return fmt.Sprintf("%016x", d.Uint64())[:digits] }

func (d dice) within(span time.Duration) time.Duration {
	return time.Duration(d.Int64N(int64(span))).Truncate(time.Second)
}

const (
	places = "Central Station East|Central Station West|Market Cross|Royal Infirmary|University Library|Cathedral Close|Bus Station|" +
		"Custom House|Pier Head|Victoria Gardens|Fish Market|County Hall|Chain Ferry|Corn Exchange|Beacon Hill|Students' Union|" +
		"Tern Valley College|Quay Street|Lifeboat House|Ropewalk Yard|Cemetery Gates|Reservoir Lane|Science Park|Football Ground|" +
		"Lido|Theatre Royal|Viaduct North|Viaduct South|St Brannock's Church|Gasworks Road|Curlew Point|Gallows Lane|Water Tower|" +
		"Magistrates' Court|Tanners Row|Maritime Museum|Allotments|Leisure Centre|Park and Ride|Albion Brewery|Saltings Primary|" +
		"Dry Dock|Crescent Hotel|Sorting Office|Mill Leat|Drill Hall|Observatory|Café Quarter|Cattle Market|Bishop's Bridge|" +
		"Retail Park|Crematorium|Hospice|Yacht Club|Nelson Terrace|Coastguard Cottages|Tram Depot|Orchard Estate|Weavers Court|" +
		"Fire Station|Botanic Garden|Sandpit Corner|Kiln Wharf|Priory Ruins|Skate Park|Golf Links|Toll House|Heron Way|Old Mint|Windmill Green"
	districts = "Old Town|Harbourside|Northfield|Saltings|Tern Valley|Eastcliff"
	mechanics = "Bronwen|Kofi|Marek|Ailsa|Yusuf|Thandi|Lorcan"
)

func newCompany() *company {
	c := &company{}
	d := diceFor("fleet")
	for i, name := range strings.Split(places, "|") {
		docks := 12 + d.IntN(34-i/3)
		bikes := d.IntN(docks + 1)
		electric := d.IntN(bikes/2 + 1)
		c.stations = append(c.stations, station{
			ID: fmt.Sprintf("st_%03d", i+1), Name: name, District: d.oneOf(districts), Power: d.oneOf("solar|mains"),
			Lat: float64(507000+d.IntN(500)) / 1e4, Lon: float64(-35700+d.IntN(800)) / 1e4, Docks: docks, Classic: bikes - electric, Electric: electric,
			Reported: today.Add(-d.within(3 * time.Minute)), Closed: name == "Quay Street",
		})
	}
	for i := range 640 {
		kind := d.oneOf("classic|electric")
		number := fmt.Sprintf("%s%d", strings.ToUpper(kind[:1]), 1000+3*i+d.IntN(3))
		c.bikes = append(c.bikes, bike{number, kind, 200 + d.IntN(14000), &c.stations[d.popular(len(c.stations))]})
	}
	notes := strings.Split(strings.TrimSpace(string(embedded("testdata/workshop.txt"))), "\n")
	opened := today.AddDate(0, -3, 0)
	for i := range 420 {
		part, note, _ := strings.Cut(notes[d.IntN(len(notes))], "|")
		opened = opened.Add(d.within(10 * time.Hour))
		c.repairs = append(c.repairs, repair{5200 + i, &c.bikes[d.popular(len(c.bikes))], opened, part, note, d.oneOf(mechanics), 5 + d.popular(110), d.popular(9000)})
	}
	d = diceFor("rides")
	for range 20000 {
		hour := []int{8, 17, 7, 18, 16, 12, 13, 9, 15, 19, 14, 11, 10, 20, 6, 21, 22, 23, 0}[d.popular(19)]
		r := ride{
			ID: "ride_" + d.hex(10), Rider: fmt.Sprintf("rd_%04x", 4096+13*d.popular(3000)), Pass: d.oneOf("annual|monthly|single|day|open_door"),
			Bike: &c.bikes[d.IntN(len(c.bikes))], From: &c.stations[d.popular(len(c.stations))], To: &c.stations[d.popular(len(c.stations))],
			Started: today.AddDate(0, 0, -1-d.IntN(28)).Add(time.Duration(hour-today.Hour())*time.Hour + d.within(time.Hour)),
			Seconds: int(math.Exp(6.6 + 0.75*d.NormFloat64())),
		}
		if r.Pence = max(0, r.Seconds/60-45) * 6; r.Pass == "single" {
			r.Pence = 165 + max(0, r.Seconds/60-20)*9
		}
		c.rides = append(c.rides, r)
	}
	return c
}

// layOut writes the company's files and its database.
func (c *company) layOut(ctx context.Context) error {
	return errors.Join(
		put("work/ops/docs/on-call.md", embedded("testdata/pages/handbook.md")),
		put("work/ops/docs/partner-api.md", embedded("testdata/pages/api.md")),
		put("work/ops/docs/reviews/2026-05-19.md", embedded("testdata/pages/review.md")),
		put("work/ops/logs/rides.jsonl", c.serviceLog()),
		put("work/ops/logs/access.log", c.accessLog()),
		put("work/ops/logs/dockgate.log", c.stationLog()),
		put("work/ops/exports/station-counts.csv", c.counts()),
		c.fillDatabase(ctx),
	)
}

// counts is the last week's departures and arrivals at each station.
func (c *company) counts() []byte {
	out, in := map[string]int{}, map[string]int{}
	for _, r := range c.rides {
		out[r.From.ID+r.Started.Format(time.DateOnly)]++
		in[r.To.ID+r.Started.Format(time.DateOnly)]++
	}
	rows := [][]string{{"date", "station_id", "station", "district", "departures", "arrivals"}}
	for back := 7; back > 0; back-- {
		date := today.AddDate(0, 0, -back).Format(time.DateOnly)
		for _, s := range c.stations {
			rows = append(rows, []string{date, s.ID, s.Name, s.District, fmt.Sprint(out[s.ID+date]), fmt.Sprint(in[s.ID+date])})
		}
	}
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows) // a buffer takes everything
	return text.Bytes()
}

const schema = `
pragma synchronous = off;
create table stations (id text primary key, name text not null, district text not null, power text, lat real, lon real, docks integer not null);
create table bikes (number text primary key, kind text not null, odometer_km integer, last_station text references stations);
create table repairs (id integer primary key, bike text references bikes, opened_at text, part text, note text, mechanic text,
	labour_minutes integer, parts_pence integer);
create table rides (id text primary key, rider text, pass text, bike text references bikes, from_station text references stations,
	to_station text references stations, started_at text, seconds integer, charge_pence integer);
create index rides_by_start on rides (started_at);
create index repairs_by_bike on repairs (bike);`

func (c *company) fillDatabase(ctx context.Context) error {
	db, err := sql.Open("sqlite", database)
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // so that the pragma holds
	_, err = db.ExecContext(ctx, schema)
	insert := func(table string, values ...any) {
		if err == nil {
			_, err = db.ExecContext(ctx, "insert into "+table+" values (?"+strings.Repeat(",?", len(values)-1)+")", values...)
		}
	}
	for _, s := range c.stations {
		insert("stations", s.ID, s.Name, s.District, s.Power, s.Lat, s.Lon, s.Docks)
	}
	for _, b := range c.bikes {
		insert("bikes", b.Number, b.Kind, b.Kilometres, b.Station.ID)
	}
	for _, r := range c.repairs {
		insert("repairs", r.ID, r.Bike.Number, r.Opened.Format(time.DateTime), r.Part, r.Note, r.Mechanic, r.Minutes, r.Pence)
	}
	for _, r := range c.rides {
		insert("rides", r.ID, r.Rider, r.Pass, r.Bike.Number, r.From.ID, r.To.ID, r.Started.Format(time.DateTime), r.Seconds, r.Pence)
	}
	return err
}
