package expr

// Piece is a run of literal text, with $${ unescaped, or the expression in a ${} hole.
type Piece struct {
	Text string
	Hole bool
	// Offset is in bytes, into the text that was split.
	Offset int
}

// Pieces splits text at its holes, for a place that must look at each value. The error is CompileErrors.
func (l Language) Pieces(text string) ([]Piece, error) {
	segments, err := l.splitHoles(text)
	pieces := make([]Piece, len(segments))
	for i, s := range segments {
		pieces[i] = Piece{s.text, s.hole, s.offset}
	}
	return pieces, err
}
