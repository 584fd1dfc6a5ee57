package figures

import (
	"fmt"
	"strings"
	"time"
)

// Boot is how long the simulated environmentd takes to serve SQL after its restart, for outage_p50 and outage_p95.
const Boot = 2 * time.Second

const (
	chartWidth, chartHeight    = 720, 200
	barLeft, barSpan           = 150, 460
	barTop, barHeight, barStep = 48, 24, 36
	bootColour, outageColour   = "#9aa5b1", "#d9480f"
)

// Chart draws how long clients are cut off on each side, as SVG.
func (s Set) Chart() string {
	median, p95, boot := s["outage_p50"], s["outage_p95"], float64(Boot.Milliseconds())
	bars := []struct {
		label  string
		millis float64
	}{
		{"Function, median", median.Ours},
		{"Function, p95", p95.Ours},
		{"Operator, median", median.Baseline},
		{"Operator, p95", p95.Baseline},
	}
	scale := barSpan / (boot + max(p95.Ours, p95.Baseline))

	var svg strings.Builder
	box := func(x float64, y int, width float64, height int, colour string) {
		fmt.Fprintf(&svg, `<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`+"\n", x, y, width, height, colour)
	}
	label := func(x float64, y int, text string) {
		fmt.Fprintf(&svg, `<text x="%.1f" y="%d">%s</text>`+"\n", x, y, text)
	}
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="14">`+"\n", chartWidth, chartHeight)
	box(0, 0, chartWidth, chartHeight, "white")
	box(barLeft, 16, 14, 14, bootColour)
	label(barLeft+20, 28, fmt.Sprintf("Simulated boot, %g s", Boot.Seconds()))
	box(barLeft+200, 16, 14, 14, outageColour)
	label(barLeft+220, 28, "Added by the control plane")
	for i, bar := range bars {
		y, booted := barTop+i*barStep, barLeft+boot*scale
		label(12, y+17, bar.label)
		box(barLeft, y, boot*scale, barHeight, bootColour)
		box(booted, y, bar.millis*scale, barHeight, outageColour)
		label(booted+bar.millis*scale+8, y+17, "+"+number(bar.millis)+" ms")
	}
	return svg.String() + "</svg>\n"
}
