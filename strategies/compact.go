package strategies

// smallResult is the size in tokens up to which a result is not worth changing.
const smallResult = 150

// compact shows all of a result, in the best rendering for its format.
func compact(d *draft) {
	if r := d.render(); r != nil && d.spills {
		d.view(r, viewTokens)
	}
}

// render offers the whole rendering, and returns it unless the result is small.
func (d *draft) render() *rendering {
	shown := d.env.Host.Shows(d.result)
	if len(shown) <= smallResult {
		return nil
	}
	if d.size = d.count(shown); d.size <= smallResult {
		return nil
	}
	d.spills = d.env.Host.Spills(d.call.Tool, shown, d.size)
	source := d.result
	if !d.rule.keepsStructured(d.call.Tool) {
		source = source.folded()
	}
	r := newRendering(d.call, source, d.rule)
	if len(r.parts) == 0 {
		return nil
	}
	d.method = "compact"
	if !d.offer("compact", r.whole(), r.doc.Omitted...) && d.result.Structured != nil {
		d.offer("compact", source)
	}
	return r
}
