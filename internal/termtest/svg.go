package termtest

import (
	"fmt"
	"html"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

const (
	cellWidth, cellHeight, padding = 9, 20, 14
	paper, ink                     = "#171a21", "#dde2ea"
)

var palette = [8]string{paper, "#f2777a", "#8fd48a", "#f0c674", "#7aa7f0", "#cc99e0", "#66d0dc", ink}

// SVG draws a screen. Each character is put in its own cell, so the columns hold in any font.
func SVG(screen *vt.Emulator) string {
	var b strings.Builder
	width, height := screen.Width()*cellWidth+2*padding, screen.Height()*cellHeight+2*padding
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="ui-monospace, Menlo, 'DejaVu Sans Mono', monospace" font-size="15">`+"\n", width, height)
	fmt.Fprintf(&b, `<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", paper)
	for y := range screen.Height() {
		for x := 0; x < screen.Width(); {
			x = drawRun(&b, screen, x, y)
		}
	}
	return b.String() + "</svg>\n"
}

// drawRun draws the cells from x on that look alike, and returns where they end.
func drawRun(b *strings.Builder, screen *vt.Emulator, x, y int) int {
	first, from := screen.CellAt(x, y), x
	thickness := map[string]int{"─": 1, "━": 4}
	var text strings.Builder
	var places []string
	for x < screen.Width() {
		cell := screen.CellAt(x, y)
		if !cell.Style.Equal(&first.Style) || thickness[cell.Content] != thickness[first.Content] {
			break
		}
		if strings.TrimSpace(cell.Content) != "" {
			text.WriteString(cell.Content)
			for range cell.Content {
				places = append(places, fmt.Sprint(padding+x*cellWidth))
			}
		}
		x += max(1, cell.Width)
	}
	color, more := ink, ""
	if basic, ok := first.Style.Fg.(ansi.BasicColor); ok {
		color = palette[basic%8]
	}
	if first.Style.Attrs&uv.AttrFaint != 0 {
		more = ` opacity=".55"`
	}
	left, top := padding+from*cellWidth, padding+y*cellHeight
	box := func(top, height int) {
		fmt.Fprintf(b, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"%s/>`+"\n", left, top, (x-from)*cellWidth, height, color, more)
	}
	if thick := thickness[first.Content]; thick > 0 {
		box(top+(cellHeight-thick)/2, thick)
		return x
	}
	if first.Style.Attrs&uv.AttrReverse != 0 {
		box(top, cellHeight)
		color = paper
	}
	if first.Style.Attrs&uv.AttrBold != 0 {
		more += ` font-weight="bold"`
	}
	if len(places) > 0 {
		fmt.Fprintf(b, `<text x="%s" y="%d" fill="%s"%s>%s</text>`+"\n", strings.Join(places, " "), top+15, color, more, html.EscapeString(text.String()))
	}
	return x
}
