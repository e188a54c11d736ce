// Package render recognises a text's format and hands it to that format's renderer.
package render

import (
	"slices"

	"github.com/tare/tare/strategies/internal/document"
	"github.com/tare/tare/strategies/internal/lines"
	"github.com/tare/tare/strategies/internal/logs"
	"github.com/tare/tare/strategies/internal/markup"
	"github.com/tare/tare/strategies/internal/profile"
	"github.com/tare/tare/strategies/internal/records"
	"github.com/tare/tare/strategies/internal/snapshot"
)

// A Format is what a text is, named as reports show it.
type Format string

// The formats that have a renderer. The others are the layouts of package lines.
const (
	File     Format = "file" // may be a file's content, so is never changed
	JSON     Format = "json"
	Snapshot Format = "snapshot"
	HTML     Format = "html"
	XML      Format = "xml"
	Markdown        = Format(lines.Markdown)
	Log             = Format(lines.Log)
)

// Exact divides a text that must not change.
func Exact(text string) *document.Document {
	doc := lines.Split(text, lines.Detect(text))
	doc.Editable = true
	return doc
}

// Text renders a text in the best way for its format.
func Text(text string) (*document.Document, Format) {
	doc, format := choose(text)
	if format == HTML || format == Snapshot || format == Markdown {
		profile.Tables(doc)
	}
	return divided(doc), format
}

// divided cuts long units into pieces, so that a search can show part of one
// and a page can always hold one.
func divided(doc *document.Document) *document.Document {
	if !slices.ContainsFunc(doc.Units, isLong) {
		return doc
	}
	units := doc.Units
	doc.Units = make([]document.Unit, 0, len(units)*5/4)
	moved := make([]int, len(units))
	for i, unit := range units {
		if moved[i] = len(doc.Units); unit.Parent != document.Root {
			unit.Parent = moved[unit.Parent]
		}
		if !isLong(unit) {
			doc.Add(unit)
			continue
		}
		for _, piece := range lines.Pieces(unit.Text) {
			unit.Text = piece
			doc.Add(unit)
			unit = document.Unit{Parent: unit.Parent, Continues: true}
		}
	}
	return doc
}

// isLong allows more for what is only understood whole, such as a header or a row.
func isLong(unit document.Unit) bool {
	return unit.Line == 0 && len(unit.Text) > lines.LongText && (unit.Kind == document.Text || len(unit.Text) > 8*lines.LongText)
}

func choose(text string) (*document.Document, Format) {
	if doc, ok := records.Render(text); ok {
		return doc, JSON
	}
	if doc, ok := snapshot.Render(text); ok {
		return doc, Snapshot
	}
	layout := lines.Detect(text)
	if layout == lines.Diff {
		return lines.Split(text, layout), Format(layout)
	}
	if doc, ok := markup.HTML(text); ok {
		return doc, HTML
	}
	if doc, ok := markup.XML(text); ok {
		return doc, XML
	}
	switch layout {
	case lines.Log:
		return logs.Render(text), Log
	case lines.Markdown, lines.Plain:
		if doc, ok := markup.Markdown(text); ok {
			return doc, Markdown
		}
	}
	return lines.Split(text, layout), Format(layout)
}
