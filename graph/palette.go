package graph

// The drawing brings its own paper, so it can be read on a page of any colour.
const (
	paper      = "#ffffff"
	paperEdge  = "#e3e7ec"
	ink        = "#1f2937"
	muted      = "#5d6877"
	lineColour = "#7b8696"
	linkColour = "#6d56c2"
	frameEdge  = "#b7c0cc"
	// frameFill is laid on thinly, so that a frame in a frame is a shade darker.
	frameFill = "#64748b"
)

// tone is the colours of a family of activities.
type tone struct{ name, stroke, fill string }

var (
	plainTone   = &tone{"plain", "#6b7686", "#ffffff"}
	serviceTone = &tone{"service", "#4676b8", "#eef4fc"}
	messageTone = &tone{"message", "#2f8a78", "#ecf8f4"}
	personTone  = &tone{"business", "#9259a8", "#f8f1fb"}
	timerTone   = &tone{"timer", "#56708f", "#f1f5fa"}
	undoTone    = &tone{"undo", "#b07a22", "#fdf6e8"}
	faultTone   = &tone{"fault", "#c0504d", "#fdf0ef"}
)

// glyph is a marker: a path about 16 wide, around the origin.
type glyph struct {
	path string
	// solid fills it with the colour of its line.
	solid bool
	// heavy draws it with a thick line.
	heavy bool
}

const (
	boltPath   = "M-6 6.5L-2.5-6L2 1L6-6.5L2.5 6L-2-1Z"
	rewindPath = "M-1-4.5V4.5L-7 0ZM5-4.5V4.5L-1 0Z"
)

var (
	noGlyph      = glyph{}
	gearGlyph    = glyph{path: "M-1.4-7H1.4L1.8-5L3.4-4.1L5.4-4.7L6.8-2.3L5.2-.9V.9L6.8 2.3L5.4 4.7L3.4 4.1L1.8 5L1.4 7H-1.4L-1.8 5L-3.4 4.1L-5.4 4.7L-6.8 2.3L-5.2.9V-.9L-6.8-2.3L-5.4-4.7L-3.4-4.1L-1.8-5ZM2.2 0A2.2 2.2 0 1 0-2.2 0A2.2 2.2 0 1 0 2.2 0"}
	messageGlyph = glyph{path: "M-7-5H7V5H-7ZM-7-5L0 1L7-5"}
	sentGlyph    = glyph{path: "M-6-5H6L0-.7ZM-7-2.7L0 2.3L7-2.7V5H-7Z", solid: true}
	personGlyph  = glyph{path: "M3-3.5A3 3 0 1 0-3-3.5A3 3 0 1 0 3-3.5M-6 7V6Q-6 1.5 0 1.5T6 6V7Z"}
	tableGlyph   = glyph{path: "M-7-5.5H7V5.5H-7ZM-7-2H7M-7 1.8H7M-2.5-2V5.5"}
	scriptGlyph  = glyph{path: "M-3.5-7H6.5C1-3 8 3 3.5 7H-6.5C-1 3-8-3-3.5-7ZM-2.5-3.3H1.8M-2 0H2.2M-1.6 3.3H2.6"}
	processGlyph = glyph{path: "M-6-6H6V6H-6ZM-3 0H3M0-3V3"}
	flagGlyph    = glyph{path: "M-4 7V-6.5H6L3.5-3L6 .5H-4"}
	clockGlyph   = glyph{path: "M8 0A8 8 0 1 0-8 0A8 8 0 1 0 8 0M0-5V0L3.5 2"}

	errorGlyph     = glyph{path: boltPath}
	thrownGlyph    = glyph{path: boltPath, solid: true}
	undoGlyph      = glyph{path: rewindPath}
	undoingGlyph   = glyph{path: rewindPath, solid: true}
	cancelGlyph    = glyph{path: "M-4-4L4 4M4-4L-4 4", heavy: true}
	terminateGlyph = glyph{path: "M8 0A8 8 0 1 0-8 0A8 8 0 1 0 8 0Z", solid: true}

	exclusiveGlyph = glyph{path: "M-4.5-4.5L4.5 4.5M4.5-4.5L-4.5 4.5", heavy: true}
	parallelGlyph  = glyph{path: "M-7 0H7M0-7V7", heavy: true}
	complexGlyph   = glyph{path: "M-7 0H7M0-7V7M-5-5L5 5M5-5L-5 5", heavy: true}
	eventsGlyph    = glyph{path: "M8.5 0A8.5 8.5 0 1 0-8.5 0A8.5 8.5 0 1 0 8.5 0M0-5L4.8-1.5L2.9 4H-2.9L-4.8-1.5Z"}

	loopGlyph       = glyph{path: "M3 5.2A6 6 0 1 0-4 4.5M-7.5 4.8H-3.7V1"}
	inParallelGlyph = glyph{path: "M-4.5-5.5V5.5M0-5.5V5.5M4.5-5.5V5.5", heavy: true}
	inTurnGlyph     = glyph{path: "M-5.5-4.5H5.5M-5.5 0H5.5M-5.5 4.5H5.5", heavy: true}
)
