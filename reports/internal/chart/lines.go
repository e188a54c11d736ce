package chart

import (
	"cmp"
	"slices"
	"strconv"
)

// Lines are series that start at zero, each named at its end.
type Lines struct {
	XLabel string
	Format func(float64) string // writes a value
	Series []Series             // at most five: the quiet one, the one that matters, and others
}

// A Series has a value for each whole x from 1, and at least one.
type Series struct {
	Name   string
	Values []float64
}

const (
	linesHeight = 250.0
	endRoom     = 170.0
	endSpacing  = 13.0
)

func (Lines) height() float64 { return linesHeight + 2*axisHeight }

func (l Lines) draw(p *pen, top float64) {
	small := style{9.5, false, p.muted}
	x, y := axis{high: 1, from: inset + 34, to: width - inset - endRoom}, axis{high: 1, from: top + linesHeight, to: top + 6}
	for _, s := range l.Series {
		x.high, y.high = max(x.high, float64(len(s.Values))), max(y.high, slices.Max(s.Values))
	}
	for _, tick := range y.ticks() {
		p.line(p.grid, 0.75, x.from, y.place(tick), x.to, y.place(tick))
		p.text(small, x.from-6, y.place(tick), right, l.Format(tick))
	}
	for _, tick := range x.ticks() {
		p.text(small, x.place(tick), y.from+11, centre, strconv.Itoa(int(tick)))
	}
	p.text(small, (x.from+x.to)/2, y.from+26, centre, l.XLabel)

	type end struct {
		series int
		value  float64
	}
	var ends []end
	for i, s := range l.Series {
		points := []float64{x.from, y.from}
		for j, v := range s.Values {
			points = append(points, x.place(float64(j+1)), y.place(v))
		}
		p.line(p.series[i], 2, points...)
		ends = append(ends, end{i, s.Values[len(s.Values)-1]})
	}
	slices.SortStableFunc(ends, func(a, b end) int { return cmp.Compare(b.value, a.value) })
	free := top
	for _, e := range ends {
		name, at := style{10.5, e.series == 1, p.series[e.series]}, max(free, y.place(e.value))
		if e.series == 0 {
			name.color = p.muted
		}
		p.text(name, x.to+8, at, left, name.clip(l.Format(e.value)+"  "+l.Series[e.series].Name, endRoom-8))
		free = at + endSpacing
	}
}
