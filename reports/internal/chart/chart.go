// Package chart draws bar and line charts on gonum/plot's SVG and PNG canvases.
//
// It lays charts out itself, because the plot package proper parses a dozen
// fonts whenever the program starts, and tare starts on every prompt.
package chart

import (
	"bytes"
	"image/color"
	"math"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Lengths are in points, from the top left.
const (
	width  = 640.0
	inset  = 20.0
	header = 64.0
	pngDPI = 144
)

// A Chart is a titled plot.
type Chart struct {
	Title, Subtitle string
	Plot            Plot
}

// A Plot is [Bars] or [Lines].
type Plot interface {
	height() float64
	draw(p *pen, top float64)
}

// A Theme is the colours of a chart.
type Theme struct {
	Name                           string
	paper, ink, muted, grid, minus color.Color
	series                         [5]color.Color // the first is the quiet one, the second the accent
}

// Themes suit GitHub's light and dark pages, and common kinds of colour blindness.
var Themes = [...]Theme{
	{"light", rgb(0xffffff), rgb(0x1f2328), rgb(0x59636e), rgb(0xe6e9ed), rgb(0xc8401e),
		[...]color.Color{rgb(0xafb8c3), rgb(0x0969da), rgb(0xb87700), rgb(0x12866f), rgb(0xa04fc4)}},
	{"dark", rgb(0x0d1117), rgb(0xf0f6fc), rgb(0x9ea7b3), rgb(0x232932), rgb(0xff8562),
		[...]color.Color{rgb(0x59636e), rgb(0x4493f8), rgb(0xe3b341), rgb(0x3fc3a5), rgb(0xd2a8ff)}},
}

func rgb(hex uint32) color.Color {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// SVG returns the chart as an SVG file.
func (c Chart) SVG(theme Theme) ([]byte, error) {
	canvas := vgsvg.New(c.size())
	c.draw(canvas, theme)
	var svg bytes.Buffer
	_, err := canvas.WriteTo(&svg)
	// Arial and Helvetica have the same widths, so the layout holds wherever one is installed.
	return bytes.ReplaceAll(svg.Bytes(), []byte(`"font-family:Liberation Sans;`),
		[]byte(`"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`)), err
}

// PNG returns the chart as a PNG file.
func (c Chart) PNG(theme Theme) ([]byte, error) {
	canvas := vgimg.NewWith(vgimg.UseWH(c.size()), vgimg.UseDPI(pngDPI), vgimg.UseBackgroundColor(theme.paper))
	c.draw(canvas, theme)
	var png bytes.Buffer
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(&png)
	return png.Bytes(), err
}

func (c Chart) size() (w, h vg.Length) { return width, vg.Length(header + c.Plot.height() + inset) }

func (c Chart) draw(canvas vg.CanvasSizer, theme Theme) {
	_, height := canvas.Size()
	p := &pen{canvas, theme, float64(height)}
	p.box(theme.paper, 0, 0, width, p.height)
	title, subtitle := style{16, true, theme.ink}, style{10.5, false, theme.muted}
	p.text(title, inset, 28, left, title.clip(c.Title, width-2*inset))
	p.text(subtitle, inset, 47, left, subtitle.clip(c.Subtitle, width-2*inset))
	c.Plot.draw(p, header)
}

// A pen draws on a canvas with y running down.
type pen struct {
	canvas vg.Canvas
	Theme
	height float64
}

func (p *pen) at(x, y float64) vg.Point { return vg.Point{X: vg.Length(x), Y: vg.Length(p.height - y)} }

func (p *pen) box(c color.Color, x0, y0, x1, y1 float64) {
	p.canvas.SetColor(c)
	p.canvas.Fill(vg.Rectangle{Min: p.at(x0, y0), Max: p.at(x1, y1)}.Path())
}

// line joins points, given as x and y in turn.
func (p *pen) line(c color.Color, weight float64, xy ...float64) {
	var path vg.Path
	path.Move(p.at(xy[0], xy[1]))
	for i := 2; i < len(xy); i += 2 {
		path.Line(p.at(xy[i], xy[i+1]))
	}
	p.canvas.SetColor(c)
	p.canvas.SetLineWidth(vg.Length(weight))
	p.canvas.Stroke(path)
}

// The part of a text's width that lies before its anchor.
const left, centre, right = 0, 0.5, 1

// text writes s with its middle at y.
func (p *pen) text(st style, x, y, align float64, s string) {
	p.canvas.SetColor(st.color)
	p.canvas.FillString(st.face(), p.at(x-align*st.width(s), y+0.35*st.size), s)
}

type style struct {
	size  float64
	bold  bool
	color color.Color
}

var regular, bold = typeface(liberationsansregular.TTF), typeface(liberationsansbold.TTF)

func typeface(ttf []byte) func() *opentype.Font {
	return sync.OnceValue(func() *opentype.Font {
		f, err := opentype.Parse(ttf)
		if err != nil {
			panic(err)
		}
		return f
	})
}

func (st style) face() font.Face {
	if st.bold {
		return font.Face{Font: font.Font{Size: vg.Length(st.size), Weight: xfont.WeightBold}, Face: bold()}
	}
	return font.Face{Font: font.Font{Size: vg.Length(st.size)}, Face: regular()}
}

func (st style) width(s string) float64 {
	face := st.face()
	return float64(face.Width(s))
}

// clip shortens s, with an ellipsis, to fit in room.
func (st style) clip(s string, room float64) string {
	runes := []rune(s)
	for n := min(len(runes), int(room)); n > 0 && st.width(s) > room; n-- {
		s = string(runes[:n-1]) + "…"
	}
	return s
}

// An axis maps values to positions.
type axis struct{ low, high, from, to float64 }

func (a axis) place(v float64) float64 { return a.from + (v-a.low)/(a.high-a.low)*(a.to-a.from) }

// ticks returns a handful of round, whole values on the axis.
func (a axis) ticks() []float64 {
	step := 1.0
	for i := 0; (a.high-a.low)/step > 7; i++ {
		step *= [...]float64{2, 2.5, 2}[i%3]
	}
	var ticks []float64
	for v := math.Ceil(a.low/step) * step; v <= a.high; v += step {
		ticks = append(ticks, v)
	}
	return ticks
}
