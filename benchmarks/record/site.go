package main

import (
	"bytes"
	"html/template"
	"log"
	"net/http"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
)

// A page is what the site's layout shows: an article, or one of the tables.
type page struct {
	Title    string
	Article  template.HTML
	Stations []station
	Repairs  []repair
}

// site serves the company's pages, its open feed and its issue tracker.
func (c *company) site() http.Handler {
	mux := http.NewServeMux()
	layout := template.Must(template.ParseFS(content, "testdata/layout.html"))
	show := func(w http.ResponseWriter, p page) {
		if err := layout.Execute(w, p); err != nil {
			log.Println(err)
		}
	}
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	for route, name := range map[string]string{
		"/{$}": "index", "/help": "help", "/ja/help": "help-ja", "/terms": "terms", "/developers": "api", "/forum": "forum",
	} {
		source := embedded("testdata/pages/" + name + ".md")
		title, _, _ := bytes.Cut(bytes.TrimPrefix(source, []byte("# ")), []byte("\n"))
		var article bytes.Buffer
		_ = markdown.Convert(source, &article) // a buffer takes everything
		mux.HandleFunc(route, func(w http.ResponseWriter, _ *http.Request) {
			show(w, page{Title: string(title), Article: template.HTML(article.String())})
		})
	}
	mux.HandleFunc("/stations", func(w http.ResponseWriter, _ *http.Request) {
		show(w, page{Title: "Stations", Stations: c.stations})
	})
	mux.HandleFunc("/staff/workshop", func(w http.ResponseWriter, r *http.Request) {
		p := page{Title: "Workshop"}
		for i := len(c.repairs) - 1; i >= 0 && len(p.Repairs) < 50; i-- {
			if part := r.FormValue("part"); part == "" || part == c.repairs[i].Part {
				p.Repairs = append(p.Repairs, c.repairs[i])
			}
		}
		show(w, p)
	})
	c.serveFeed(mux)
	serveTracker(mux)
	return mux
}
