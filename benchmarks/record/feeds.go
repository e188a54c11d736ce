package main

import (
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/tare/tare/internal/jsontree"
)

// object encodes names and values, given in turn, in that order.
func object(pairs ...any) jsontext.Value {
	var o jsontree.Object
	for i := 0; i < len(pairs); i += 2 {
		value, err := json.Marshal(pairs[i+1])
		if err != nil {
			panic(err)
		}
		o = o.With(pairs[i].(string), value)
	}
	return o.JSON()
}

func serveJSON(mux *http.ServeMux, route string, value jsontext.Value, options ...json.Options) {
	mux.HandleFunc(route, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if err := json.MarshalWrite(w, value, options...); err != nil {
			log.Println(err)
		}
	})
}

// serveFeed publishes the stations in the manner of GBFS, without spacing.
func (c *company) serveFeed(mux *http.ServeMux) {
	var information, status []jsontext.Value
	for _, s := range c.stations {
		information = append(information, object("station_id", s.ID, "name", s.Name, "lat", s.Lat, "lon", s.Lon, "region_id", s.District,
			"capacity", s.Docks, "is_charging_station", s.Power == "mains", "rental_uris", object("web", "https://wheelhouse.example/s/"+s.ID)))
		status = append(status, object("station_id", s.ID, "num_bikes_available", s.Classic+s.Electric,
			"vehicle_types_available", []jsontext.Value{
				object("vehicle_type_id", "classic", "count", s.Classic), object("vehicle_type_id", "electric", "count", s.Electric),
			},
			"num_docks_available", s.Docks-s.Classic-s.Electric, "is_installed", true, "is_renting", !s.Closed, "is_returning", !s.Closed,
			"last_reported", s.Reported.Unix()))
	}
	for name, stations := range map[string][]jsontext.Value{"information": information, "status": status} {
		serveJSON(mux, "/gbfs/station_"+name+".json", object("last_updated", today.Unix(), "ttl", 30, "version", "2.3", "data", object("stations", stations)))
	}
}

const tracker = "https://git.wheelhouse.example"

// serveTracker publishes issues as code forges do: indented, and with people and links spelled out.
func serveTracker(mux *http.ServeMux) {
	var written []struct {
		Title, Body      string
		Labels, Comments []string
	}
	if err := yaml.Unmarshal(embedded("testdata/issues.yaml"), &written); err != nil {
		panic(err)
	}
	d := diceFor("tracker")
	person := func() jsontext.Value {
		login := d.oneOf("iachterberg|tlindqvist|praut|dmoyo|owen-p|support-bea|hsato")
		own := diceFor(login)
		return object("id", own.IntN(900), "login", login, "avatar_url", tracker+"/avatars/"+own.hex(16), "html_url", tracker+"/"+login, "is_admin", false)
	}
	var issues []jsontext.Value
	number, created := 871, today
	for _, issue := range written {
		number, created = number-1-d.popular(9), created.Add(-d.within(90*time.Hour))
		path := fmt.Sprintf("/wheelhouse/platform/issues/%d", number)
		var labels, comments []jsontext.Value
		for _, name := range issue.Labels {
			own := diceFor(name)
			labels = append(labels, object("id", own.IntN(90), "name", name, "color", own.hex(6)))
		}
		updated := created
		for _, body := range issue.Comments {
			id := 40000 + d.IntN(9000)
			updated = updated.Add(d.within(3 * time.Hour))
			comments = append(comments, object("id", id, "html_url", fmt.Sprintf("%s%s#comment-%d", tracker, path, id), "user", person(), "body", body, "created_at", updated))
		}
		serveJSON(mux, fmt.Sprintf("/api/issues/%d/comments", number), jsontree.Array(comments), jsontext.WithIndent("  "))
		assignee := jsontext.Value("null")
		if d.IntN(2) == 0 {
			assignee = person()
		}
		issues = append(issues, object("id", 19000+number, "number", number, "url", tracker+"/api/v1/repos"+path, "html_url", tracker+path,
			"title", issue.Title, "user", person(), "labels", labels, "state", "open", "assignee", assignee, "milestone", nil,
			"comments", len(comments), "created_at", created, "updated_at", updated, "closed_at", nil, "body", issue.Body))
	}
	serveJSON(mux, "/api/issues", jsontree.Array(issues), jsontext.WithIndent("  "))
}
