package chart

import "strconv"

// Bars are pairs of horizontal bars: a quiet one, and the one that matters.
type Bars struct {
	Legend [2]string
	Unit   string // follows each number on the axis
	Rows   []Pair
}

// A Pair is one row of [Bars].
type Pair struct {
	Name, Detail string
	Bold         bool
	Values       [2]float64
	Labels       [2]string
	// Low and High are the ends of a whisker on the second bar, unless equal.
	Low, High float64
}

const (
	legendHeight = 22.0
	rowHeight    = 31.0
	barHeight    = 11.0
	axisHeight   = 14.0
	nameRoom     = 200.0
	labelRoom    = 44.0
)

func (b Bars) height() float64 { return legendHeight + rowHeight*float64(len(b.Rows)) + axisHeight }

func (b Bars) draw(p *pen, top float64) {
	small := style{9.5, false, p.muted}
	x, names := axis{high: 1, to: width - inset - labelRoom}, 0.0
	for _, row := range b.Rows {
		x.low = min(x.low, row.Values[0], row.Values[1], row.Low)
		x.high = max(x.high, row.Values[0], row.Values[1], row.High)
		names = max(names, style{11, row.Bold, p.ink}.width(row.Name), small.width(row.Detail))
	}
	names = inset + min(names, nameRoom)
	x.from = names + 14

	legend := style{10, false, p.ink}
	key := min(x.from, width-inset-48-legend.width(b.Legend[0]+b.Legend[1]))
	for i, name := range b.Legend {
		p.box(p.series[i], key, top+1, key+9, top+10)
		p.text(legend, key+14, top+5.5, left, name)
		key += 34 + legend.width(name)
	}
	top += legendHeight
	bottom := top + rowHeight*float64(len(b.Rows))
	for _, tick := range x.ticks() {
		p.line(p.grid, 0.75, x.place(tick), top, x.place(tick), bottom)
		p.text(small, x.place(tick), bottom+10, centre, strconv.Itoa(int(tick))+b.Unit)
	}
	for i, row := range b.Rows {
		middle := top + rowHeight*(float64(i)+0.5)
		name, y := style{11, row.Bold, p.ink}, middle
		if row.Detail != "" {
			y -= 6
			p.text(small, names, middle+6, right, small.clip(row.Detail, nameRoom))
		}
		p.text(name, names, y, right, name.clip(row.Name, nameRoom))
		row.draw(p, x, middle)
	}
	p.line(p.muted, 0.75, x.place(0), top, x.place(0), bottom)
}

func (row Pair) draw(p *pen, x axis, middle float64) {
	for i, value := range row.Values {
		y := middle + (float64(i)-0.5)*(barHeight+1)
		fill, label, end := p.series[i], style{9.5, false, p.muted}, max(value, 0)
		if i == 1 {
			label.bold, label.color, end = true, p.ink, max(end, row.High)
			if value <= -0.05 { // a smaller loss is labelled as zero
				fill, label.color = p.minus, p.minus
			}
		}
		p.box(fill, x.place(0), y-barHeight/2, x.place(value), y+barHeight/2)
		p.text(label, x.place(end)+5, y, left, row.Labels[i])
		if low, high := x.place(row.Low), x.place(row.High); i == 1 && high-low > 2 {
			p.line(p.ink, 0.75, low, y-2.5, low, y+2.5, low, y, high, y, high, y-2.5, high, y+2.5)
		}
	}
}
